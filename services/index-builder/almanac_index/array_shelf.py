"""A shelf held in arrays."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from almanac_contracts.models import Vectors
from almanac_index.shelf import Entry, Terms


def best_rows(scores: NDArray[np.float32], n: int) -> NDArray[np.intp]:
    """The rows of the `n` highest scores, best first, ties to the lower row."""
    rows = np.arange(len(scores))
    if n < len(scores):
        rows = np.flatnonzero(scores >= np.partition(scores, -n)[-n])
    return rows[np.argsort(-scores[rows], kind="stable")][:n]


class ArrayShelf:
    def __init__(self, entries: Sequence[Entry]) -> None:
        ordered = sorted(entries, key=lambda entry: entry.page.page)
        self._entries = {entry.page.page: entry for entry in ordered}
        self._numbers = np.array(list(self._entries))
        self._vectors = np.stack([entry.vectors[0] for entry in ordered])
        postings = sorted(
            (term, row, weight)
            for row, entry in enumerate(ordered)
            for term, weight in entry.terms.items()
        )
        self._terms = np.array([posting[0] for posting in postings], dtype=np.int64)
        self._rows = np.array([posting[1] for posting in postings], dtype=np.int32)
        self._weights = np.array([posting[2] for posting in postings], dtype=np.float32)

    def nearest(self, vector: Vectors, n: int) -> list[int]:
        return [int(number) for number in self._numbers[best_rows(self._vectors @ vector, n)]]

    def matching(self, terms: Terms, n: int) -> list[int]:
        scores = np.zeros(len(self._numbers), dtype=np.float32)
        for term, weight in terms.items():
            start, end = np.searchsorted(self._terms, [term, term + 1])
            scores[self._rows[start:end]] += weight * self._weights[start:end]
        return [int(self._numbers[row]) for row in best_rows(scores, n) if scores[row] > 0]

    def entries(self, numbers: Sequence[int]) -> list[Entry]:
        return [self._entries[number] for number in numbers]
