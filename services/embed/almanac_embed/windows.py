"""Reads a text that is longer than the model's window in parts, so that none of it is lost."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from almanac_contracts.models import Vectors
from almanac_embed.runtimes import Windowed


class Window(NamedTuple):
    text: str
    tokens: int


def split(text: str, prefix: str, runtime: Windowed) -> list[Window]:
    """Halves the text until each part, with its prefix, fits."""
    tokens = runtime.count_tokens(prefix + text)
    if tokens <= runtime.window() or len(text) <= 1:
        return [Window(prefix + text, tokens)]
    cut = _middle(text)
    return split(text[:cut], prefix, runtime) + split(text[cut:], prefix, runtime)


def _middle(text: str) -> int:
    """The end of a line, a sentence or a word near the middle, in that order of preference."""
    half = len(text) // 2
    for separator in ("\n", ". ", " "):
        found = text.find(separator, half, half + half // 4)
        if found >= 0:
            return found + len(separator)
    return half


def pool(windows: Sequence[Window], vectors: Vectors) -> Vectors:
    """The unit vector of the whole text, in which each window counts by its length."""
    weights = np.array([max(window.tokens, 1) for window in windows], dtype=np.float32)
    whole: Vectors = (weights / np.linalg.norm(vectors, axis=1)) @ vectors
    return whole / np.linalg.norm(whole)
