"""Answers a request for gaps. Each one is put to the field's own judge before it is offered."""

from collections.abc import Sequence

import numpy as np

from almanac_contracts.gaps import Gap, GapQuery
from almanac_contracts.models import Embedder, Vectors
from almanac_contracts.verdicts import Check
from almanac_search.atlas.chart import Chart
from almanac_search.gaps.kin import around
from almanac_search.gaps.ordering import Queue, luck, standardise
from almanac_search.gaps.reasons import explain
from almanac_search.gaps.survey import MOST_OVERLAP, Candidate, Survey
from almanac_search.verdict.judge import Judge, Ruling

# Scores are in standard deviations over the bank.
_LUCK = 0.3
# All that come this close to the best get an equal chance, so that a room spreads out.
_AS_GOOD = 0.8
_LEANING = 0.5
_UNPROVED = 0.6
# Stored vectors are rounded and were made in batches. Above this, a pitch is embedded afresh,
# exactly as its verdict would be.
_SURELY_OPEN = 0.38
_NEAR_PAGES = 3


class GapFinder:
    def __init__(
        self,
        survey: Survey,
        chart: Chart,
        judge: Judge,
        embedder: Embedder,
        other_judges: Sequence[Judge] = (),
    ) -> None:
        """`other_judges` are those of fields searched along with this one: any can veto a gap."""
        self._findings = survey.findings
        self._survey = survey
        self._chart = chart
        self._judge = judge
        self._embedder = embedder
        self._other_judges = other_judges

    def find(self, query: GapQuery) -> list[Gap]:
        """Up to `query.n` gaps. Raises `BadInputError` if `for_idea` names nothing to keep."""
        if not self._findings.candidates:
            return []
        idea = None
        if query.for_idea and query.for_idea.strip():
            idea = self._judge.check(query.for_idea, "")
            candidates, scores = around(idea, self._survey, self._embedder)
        else:
            candidates = list(self._findings.candidates)
            scores = np.array([candidate.belonging for candidate in candidates], dtype=np.float32)
            best = max(candidate.belonging for candidate in candidates if not candidate.written)
            scores = scores.clip(max=best - _AS_GOOD)
        # Staying close to a builder's idea matters more than spreading a room out.
        scores += self._preferences(candidates, query) * (1 if idea is None else 0.5)

        queue = Queue(scores, [(candidate.topic, candidate.mechanism) for candidate in candidates])
        for row, candidate in enumerate(candidates):
            if candidate.title in query.seen:
                queue.offered(row)
        gaps: list[Gap] = []
        for row in queue:
            if len(gaps) >= query.n:
                break
            if not candidates[row].written and (gap := self._offer(candidates[row], row, idea)):
                gaps.append(gap)
                queue.offered(row)
        return gaps

    def _preferences(self, candidates: Sequence[Candidate], query: GapQuery) -> Vectors:
        """The conversation's luck, the builder's leanings, and mechanisms that the field proved."""
        census = self._findings.census
        scores = np.array(
            [
                _LUCK * luck(census.field, query.seed, candidate.title)
                - _UNPROVED * (census.proving(candidate.mechanism) < census.pages / 100)
                for candidate in candidates
            ],
            dtype=np.float32,
        )
        if query.leanings:
            appeal = self._embedder.embed(query.leanings, "query") @ self._survey.vectors.T
            scores += _LEANING * np.max([standardise(row) for row in appeal], 0)[: len(candidates)]
        return scores

    def _offer(self, candidate: Candidate, row: int, idea: Check | None) -> Gap | None:
        rulings = []
        if row < len(self._findings.candidates):
            rulings = self._weigh(candidate.pitch, self._survey.vectors[row])
        if not rulings or _SURELY_OPEN < _worst(rulings) <= MOST_OVERLAP:
            rulings = self._weigh(
                candidate.pitch, self._embedder.embed([candidate.pitch], "query")[0]
            )
        if _worst(rulings) > MOST_OVERLAP:
            return None
        ruling = rulings[0]
        near = ruling.neighbours[:_NEAR_PAGES]
        return Gap(
            title=candidate.title,
            pitch=candidate.pitch,
            why=explain(candidate, ruling, self._findings.census, idea),
            near=tuple(neighbour.entry.page.ref() for neighbour in near),
            spot=self._chart.place([neighbour.match() for neighbour in near]),
        )

    def _weigh(self, pitch: str, vector: Vectors) -> list[Ruling]:
        return [judge.weigh(pitch, vector) for judge in (self._judge, *self._other_judges)]


def _worst(rulings: Sequence[Ruling]) -> float:
    return max(ruling.overlap for ruling in rulings)
