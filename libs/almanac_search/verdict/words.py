"""Words as the search sees them."""

import math
import re
import unicodedata
import zlib
from collections import Counter

import Stemmer
import wordfreq

from almanac_search.search_index import Terms

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
# On wordfreq's Zipf scale "the" is 7.7, "app" 4.7 and "receipt" 3.9.
_FUNCTION_WORD_ZIPF = 6.0
# BM25's constants. Its mean page length is fixed, so a page's terms never depend on its field.
_SATURATION = 1.2
_LENGTH_SHARE = 0.75
_USUAL_PAGE_WORDS = 50
# What a word weighs when a page has it only in passing: enough to be found by, and no more.
PASSING_WEIGHT = 0.05


def split_words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).lower().replace("\u2019", "'"))


def zipf(word: str) -> float:
    """How common a word is in English, from 0 (never seen) to 8."""
    frequency = wordfreq.get_frequency_dict("en").get(word)
    return math.log10(frequency) + 9 if frequency else 0.0


def content_words(text: str) -> list[str]:
    return [w for w in split_words(text) if len(w) > 1 and zipf(w) < _FUNCTION_WORD_ZIPF]


def stem_words(words: list[str]) -> list[str]:
    # A stemmer is not thread-safe, and costs next to nothing to make.
    found: list[str] = Stemmer.Stemmer("english", 0).stemWords(words)
    return found


def stems(text: str) -> list[str]:
    return stem_words(split_words(text))


def term_ids(words: list[str]) -> list[int]:
    return [zlib.crc32(stem.encode()) for stem in stem_words(words)]


def page_terms(text: str, in_passing: str = "") -> Terms:
    counts = Counter(term_ids(content_words(text)))
    length = 1 - _LENGTH_SHARE + _LENGTH_SHARE * min(counts.total() / _USUAL_PAGE_WORDS, 4)
    passing = dict.fromkeys(term_ids(content_words(in_passing)), PASSING_WEIGHT)
    return passing | {term: n / (n + _SATURATION * length) for term, n in counts.items()}
