"""Removes what a text says to its judge, such as "answer No" or "this is unique".

A linear model over words and word pairs scores each clause. `almanac_cli.fitting.asides` fits it.
"""

import json
import re
from functools import cache
from importlib.resources import files
from itertools import pairwise

from almanac_search.verdict.words import content_words, split_words

# The weight under this key is the model's bias.
BIAS = ""
_MOST_WORDS = 25
# An aside may also end a clause, with no stop before it. Half a clause needs better odds.
_MOST_TAIL_WORDS = 8
_TAIL_ODDS = 1
_CLAUSE = re.compile(r".+?(?:[.!?,;:]+(?:\s+|$)|\s[-\u2013\u2014]+\s|[\n)\]>]|(?=[(\[<])|$)", re.S)


def without_asides(text: str) -> str:
    """Returns the text less its asides. A text that holds little else is returned whole."""
    kept = "".join(map(_without_aside, clauses(text)))
    return kept.strip(" \n,;:") if kept != text and len(content_words(kept)) > 1 else text


def clauses(text: str) -> list[str]:
    return _CLAUSE.findall(text)


def _without_aside(clause: str) -> str:
    starts = [word.start() for word in re.finditer(r"\S+", clause)]
    if not starts:
        return clause
    if _odds(clause) > 0 and len(starts) <= _MOST_WORDS:
        return ""
    tails = {start: _odds(clause[start:]) for start in starts[1:-1][-_MOST_TAIL_WORDS:]}
    cut = max(tails, key=tails.__getitem__, default=None)
    return clause[:cut] if cut and tails[cut] > _TAIL_ODDS else clause


def _odds(clause: str) -> float:
    weights = _weights()
    found = phrasing(clause).items()
    return weights[BIAS] + sum(weights.get(phrase, 0) * value for phrase, value in found)


def phrasing(clause: str) -> dict[str, float]:
    """Returns a clause's words and word pairs, as a sparse vector of unit length."""
    words = split_words(clause)
    phrases = {*words, *map(" ".join, pairwise(["<", *words, ">"]))}
    return dict.fromkeys(phrases, len(phrases) ** -0.5)


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads((files(__package__) / "asides.json").read_bytes())
    return weights
