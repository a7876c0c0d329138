"""Reads and searches one build in Qdrant."""

import math
from collections.abc import Sequence
from itertools import islice
from typing import get_args

import numpy as np

from almanac_contracts.fields import LARGE_FIELD
from almanac_contracts.models import Vectors
from almanac_contracts.pages import Page
from almanac_search.array_index import TIE, best_rows
from almanac_search.search_index import Entry, Terms
from almanac_search.stores.integrity import checked_part, reading, require
from almanac_search.stores.qdrant_points import (
    ENTRY_KEYS,
    PAGE_KEYS,
    Points,
    Query,
    entry_in,
    page_in,
    sparse,
)
from almanac_search.stores.store import Manifest, Part
from groundwork.spool import Spool

# Fetching every vector would hold up a gateway for many seconds after each refresh.
_PAGES_COMPARED = 128
_SCORE_TOLERANCE = 1e-3


class QdrantBuild:
    """Opening one tests its parts and its vectors. A page is tested whenever it is read."""

    def __init__(self, points: Points, name: str) -> None:
        self._points = points
        self._name = name
        with reading(name):
            self.manifest = Manifest.parse(points.blob("manifest"), name)
            for part in get_args(Part):
                self.part(part)
            # Scoring all of a large field would take longer than a request to Qdrant may.
            if 0 < self.manifest.info.searchable < LARGE_FIELD:
                self._check_vectors()

    def was_touched(self) -> bool:
        """Qdrant cannot say, so every read makes its own checks."""
        return False

    def nearest(self, vector: Vectors, n: int) -> list[int]:
        found = self._best("whole", vector.tolist(), n)
        with reading(self._name):
            require(len(found) >= min(n, self.manifest.info.searchable), "the list of pages")
            require(any(found.values()) or not (found and vector.any()), "a page's vector")
        return _ranked(found, n)

    def matching(self, terms: Terms, n: int) -> list[int]:
        found = self._best("words", sparse(terms), n) if terms else {}
        return _ranked({number: score for number, score in found.items() if score > 0}, n)

    def entries(self, numbers: Sequence[int]) -> list[Entry]:
        with reading(self._name):
            found = {p.id: entry_in(p) for p in self._points.retrieve(numbers, ENTRY_KEYS)}
            return [found[number] for number in numbers]

    def numbered(self, numbers: Sequence[int]) -> dict[int, Page]:
        with reading(self._name):
            pages = map(page_in, self._points.retrieve(numbers, PAGE_KEYS))
            return {page.page: page for page in pages}

    def pages(self) -> Sequence[Page]:
        with reading(self._name):
            # Qdrant scrolls in the order of the points' ids.
            pages = Spool(map(page_in, self._points.holding("page", PAGE_KEYS)))
            require(len(pages) == self.manifest.info.pages, "the list of pages")
        return pages

    def part(self, name: Part) -> bytes:
        with reading(self._name):
            return checked_part(name, self._points.blob(name))

    def _best(self, using: str, query: Query, n: int) -> dict[int, float]:
        """Returns scores by page. Qdrant orders equals as it likes, so a tie is read to its end."""
        if not n or not self.manifest.info.searchable:
            return {}
        limit = 2 * n
        while True:
            found = self._scores(using, query, limit)
            scores = list(found.values())
            if len(scores) < limit or scores[n - 1] - scores[-1] > TIE * scores[0]:
                return found
            limit *= 4

    def _scores(self, using: str, query: Query, limit: int) -> dict[int, float]:
        return {int(point.id): point.score for point in self._points.scored(using, query, limit)}

    def _check_vectors(self) -> None:
        """Has Qdrant score every page, and compares a sample and every suspect with its entry."""
        searchable = self.manifest.info.searchable
        points = self._points.holding("page", ENTRY_KEYS, _PAGES_COMPARED)
        sample = [
            entry_in(point)
            for point in islice((p for p in points if not page_in(p).blank), _PAGES_COMPARED)
        ]
        probe = sample[0].vectors[0]
        dense = self._scores("whole", probe.tolist(), searchable + 1)
        require(len(dense) == searchable, "the list of pages")
        suspects = [number for number, score in dense.items() if not 0 < abs(score) < 1.1]
        for entry in (*sample, *self.entries(suspects[:_PAGES_COMPARED])):
            expected = float(entry.vectors[0] @ probe)
            require(abs(dense[entry.page.page] - expected) < _SCORE_TOLERANCE, "a page's vector")
        if terms := {term: 1.0 for entry in sample for term in entry.terms}:
            words = self._scores("words", sparse(terms), searchable)
            for entry in sample:
                got, expected = words.get(entry.page.page, 0), sum(entry.terms.values())
                require(math.isclose(got, expected, rel_tol=_SCORE_TOLERANCE), "the index of words")


def _ranked(scores: dict[int, float], n: int) -> list[int]:
    numbers = sorted(scores)
    rows = best_rows(np.array([scores[number] for number in numbers], np.float32), n)
    return [numbers[row] for row in rows]
