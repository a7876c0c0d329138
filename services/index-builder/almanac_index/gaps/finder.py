"""Answers a request for gaps. Each one is put to the field's own judge before it is offered."""

from collections.abc import Sequence

import numpy as np

from almanac_contracts.errors import BadInputError
from almanac_contracts.gaps import Gap, GapQuery
from almanac_contracts.models import Embedder, Vectors
from almanac_contracts.verdicts import Check
from almanac_index.atlas.chart import Chart
from almanac_index.gaps.bank import Turn
from almanac_index.gaps.ordering import Queue, luck, standardise
from almanac_index.gaps.reasons import explain
from almanac_index.gaps.subject import Concern, find_concern
from almanac_index.gaps.survey import MOST_OVERLAP, Candidate, Survey
from almanac_index.verdict.judge import Judge
from almanac_index.verdict.words import stems

# Scores are in standard deviations over the bank.
_LUCK = 0.3
_LEANING = 0.5
_UNPROVED = 0.6
# A problem keeps to an idea's concern from this closeness up, or from one less if it also names
# the idea's subject. The turns, which keep the subject by construction, rank just above it.
_KIN = 3.4
_NOT_KIN = 100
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
        self._vectors = survey.vectors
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
            candidates, scores = self._around(idea)
        else:
            candidates = self._findings.candidates
            scores = np.array([candidate.belonging for candidate in candidates], dtype=np.float32)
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

    def _around(self, idea: Check) -> tuple[tuple[Candidate, ...], Vectors]:
        """The bank's problems, scored by kinship with the idea, then each turn of its subject."""
        vector = self._embedder.embed([idea.idea], "query")[0]
        concern = find_concern(idea.idea, vector, self._embedder)
        if concern is None and idea.question:
            raise BadInputError(f"There is too little there to find gaps for. {idea.question}")
        problems = self._findings.candidates
        closeness, suitability = np.split(self._vectors @ vector, [len(problems)])
        kinship = standardise(closeness)
        if concern is None:
            return problems, kinship
        subject = set(stems(concern.subject))
        for row in np.flatnonzero(kinship > _KIN - 1):
            kinship[row] += subject <= set(stems(problems[row].pitch))
        kinship[kinship < _KIN] -= _NOT_KIN
        turns = tuple(_turned(turn, concern) for turn in self._findings.turns)
        return problems + turns, np.append(kinship, _KIN - 0.5 + 0.4 * standardise(suitability))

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
            appeal = self._embedder.embed(query.leanings, "query") @ self._vectors.T
            scores += _LEANING * np.max([standardise(row) for row in appeal], 0)[: len(candidates)]
        return scores

    def _offer(self, candidate: Candidate, row: int, idea: Check | None) -> Gap | None:
        if row < len(self._findings.candidates):
            vector = self._vectors[row]
        else:
            vector = self._embedder.embed([candidate.pitch], "query")[0]
        ruling = self._judge.weigh(candidate.pitch, vector)
        if ruling.overlap > MOST_OVERLAP or any(
            judge.weigh(candidate.pitch, vector).overlap > MOST_OVERLAP
            for judge in self._other_judges
        ):
            return None
        near = ruling.neighbours[:_NEAR_PAGES]
        return Gap(
            title=candidate.title,
            pitch=candidate.pitch,
            why=explain(candidate, ruling, self._findings.census, idea),
            near=tuple(neighbour.entry.page.ref() for neighbour in near),
            spot=self._chart.place([neighbour.match() for neighbour in near]),
        )


def _turned(turn: Turn, concern: Concern) -> Candidate:
    heading = " ".join(word[0].upper() + word[1:] for word in concern.subject.split())
    pitch = turn.pitch.format(subject=concern.subject)
    return Candidate(
        title=turn.title.format(subject=heading),
        pitch=f"{pitch} Made for {concern.audience}." if concern.audience else pitch,
        trouble=turn.trouble,
        mechanism=turn.mechanism,
    )
