"""What tells an idea from small talk, a vague wish or a string of unrelated words."""

import zlib
from itertools import pairwise

import numpy as np

from almanac_contracts.models import Vectors
from almanac_search.verdict.words import content_words, split_words, zipf

_BUCKETS = 2_048


def talk_features(text: str, seen: Vectors) -> Vectors:
    """Its meaning through the whitener for ideas, its phrasing, and how much it says."""
    words = ["<", *split_words(text), ">"]
    phrases = [*words[1:-1], *map(" ".join, pairwise(words))]
    phrasing = np.zeros(_BUCKETS)
    phrasing[[zlib.crc32(phrase.encode()) % _BUCKETS for phrase in phrases]] = 1
    rarities = [6 - max(zipf(word), 3) for word in content_words(text)]
    substance = [0.4 * np.log1p(min(len(rarities), 12)), 0.3 * np.log1p(min(sum(rarities), 15))]
    return np.concatenate([seen, phrasing / np.sqrt(phrasing.sum()), substance], dtype=np.float32)
