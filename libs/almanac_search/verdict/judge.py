"""Weighs an idea against one build of a field."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from almanac_contracts.models import Embedder, Vectors
from almanac_contracts.verdicts import Check, Match
from almanac_search.search_index import Entry, SearchIndex
from almanac_search.verdict.calibration import Calibration
from almanac_search.verdict.clarity import Doubt, doubt_words
from almanac_search.verdict.field_statistics import FieldStatistics
from almanac_search.verdict.signals import Retriever

# Overlaps are probabilities, so an echo is simply more likely than not.
_ECHO = 0.5
# A text that a page matches this well is an idea, however chatty it sounds.
_PLAIN_ECHO = 0.9
_MOST_ECHOES = 8
_NEAR = 3


@dataclass(frozen=True)
class Neighbour:
    entry: Entry
    overlap: float
    evidence: str

    def match(self) -> Match:
        return Match(**dict(self.entry.page.ref()), overlap=self.overlap, evidence=self.evidence)


@dataclass(frozen=True)
class Ruling:
    overlap: float
    # Best first.
    neighbours: tuple[Neighbour, ...]

    @property
    def is_echo(self) -> bool:
        return self.overlap >= _ECHO


class Judge:
    def __init__(
        self,
        search_index: SearchIndex,
        statistics: FieldStatistics,
        calibration: Calibration,
        embedder: Embedder,
    ) -> None:
        self._retriever = (
            Retriever(search_index, statistics, calibration.whitener) if statistics.pages else None
        )
        self._statistics = statistics
        self._calibration = calibration
        self._embedder = embedder

    def weigh(
        self, idea: str, vector: Vectors, exclude: Collection[int] = (), least: int = 0
    ) -> Ruling:
        """For an idea that is known to be clear and is already embedded as a query."""
        found = self._retriever.gather(idea, vector, exclude, least) if self._retriever else None
        if not found or not found.entries:
            return Ruling(0, ())
        overlaps = self._calibration.overlaps(found.signals)
        neighbours = tuple(
            Neighbour(found.entries[row], round(float(overlaps[row]), 4), found.evidence[row])
            for row in np.argsort(-overlaps, kind="stable")
        )
        return Ruling(neighbours[0].overlap, neighbours)

    def search(self, query: str, n: int) -> list[Match]:
        ruling = self.weigh(query, self._embed(query), least=n)
        return [neighbour.match() for neighbour in ruling.neighbours[:n]]

    def check(self, idea: str, field: str, exclude: Collection[int] = ()) -> Check:
        """The whole verdict, `unclear` included, but for its notice, spot and seal."""

        def unclear(doubt: Doubt, near: Sequence[Match] = ()) -> Check:
            return Check(
                idea=idea,
                field=field,
                verdict="unclear",
                overlap=0,
                searched=self._statistics.pages,
                sure=False,
                question=doubt.value,
                near=tuple(near),
            )

        if not self._statistics.pages:
            return unclear(Doubt.EMPTY_FIELD)
        doubt = doubt_words(idea, self._statistics, self._calibration.multilingual)
        if doubt and doubt is not Doubt.BRIEF:
            return unclear(doubt)
        vector = self._embed(idea)
        ruling = self.weigh(idea, vector, exclude)
        matches = tuple(neighbour.match() for neighbour in ruling.neighbours[:_MOST_ECHOES])
        if not matches:
            return unclear(Doubt.EMPTY_FIELD)
        if doubt:
            return unclear(doubt, matches[:_NEAR])
        if ruling.overlap < _PLAIN_ECHO and self._calibration.is_small_talk(idea, vector):
            return unclear(Doubt.SMALL_TALK)
        echoes = sum(match.overlap >= _ECHO for match in matches)
        return Check(
            idea=idea,
            field=field,
            verdict="echo" if ruling.is_echo else "unwritten",
            overlap=ruling.overlap,
            searched=self._statistics.pages,
            sure=not 0.3 < ruling.overlap < 0.7,
            echoes=matches[:echoes],
            near=matches[echoes : echoes + _NEAR],
        )

    def _embed(self, text: str) -> Vectors:
        vector: Vectors = self._embedder.embed([text], "query")[0]
        return vector
