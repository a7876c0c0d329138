"""What a build knows of its gaps: which of the bank's problems belong to it and are still open."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from almanac_contracts.base import Value
from almanac_contracts.models import Embedder, Vectors
from almanac_search.arrays import pack, unpack
from almanac_search.atlas.layout import spread
from almanac_search.gaps.bank import Bank, Problem, Topic, load_bank
from almanac_search.gaps.census import Census, take_census
from almanac_search.gaps.ordering import standardise
from almanac_search.search_index import Entry
from almanac_search.vector_cache import embed_once
from almanac_search.verdict.judge import Judge

# A verdict turns at 0.5. A wider margin would empty a dense field of the gaps that belong to it:
# among 5,246 crypto projects, nine in ten of the bank's closest pitches are above 0.4.
MOST_OVERLAP = 0.48

_VERSION = 1
# So many of the problems most at home in a field are fitted to it and judged at index time.
_SHORTLIST = 150
_SAMPLED_PAGES = 5_000


class Candidate(Value):
    title: str
    pitch: str
    trouble: str
    mechanism: str
    topic: str = ""
    # How much more at home in the field than the bank's average, in standard deviations.
    belonging: float = 0
    written: bool = False


class Findings(Value):
    census: Census = Census()
    candidates: tuple[Candidate, ...] = ()
    # Without their problems, which the candidates stand for.
    topics: tuple[Topic, ...] = ()


@dataclass(frozen=True, eq=False)
class Survey:
    """It holds its own copy of the texts, so that it outlives changes to the bank."""

    findings: Findings
    # A row for each candidate's pitch.
    vectors: Vectors

    def to_bytes(self) -> bytes:
        findings = self.findings.model_dump_json().encode()
        return pack(_VERSION, findings=findings, vectors=self.vectors.astype(np.float16))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        arrays = unpack(data, _VERSION, "gap survey")
        findings = Findings.model_validate_json(arrays["findings"].item())
        # A stored survey may hold more rows than it has candidates.
        return cls(findings, arrays["vectors"][: len(findings.candidates)].astype(np.float32))


def survey_field(
    entries: Sequence[Entry],
    judge: Judge,
    embedder: Embedder,
    cache: Path,
    previous: Survey | None = None,
) -> Survey:
    """`previous`, a survey by the same embedder, only saves embedding."""
    if not entries:
        return Survey(Findings(), np.zeros((0, 0), dtype=np.float32))
    bank = load_bank()
    problems = [(topic.name, problem) for topic in bank.topics for problem in topic.problems]
    ways = [next(iter(problem.ways)) for _, problem in problems]
    pitches = [bank.pitch(problem, way) for (_, problem), way in zip(problems, ways, strict=True)]
    vectors = embed_once(embedder, pitches, "query", cache)
    census = take_census(entries, bank, vectors)
    belonging = _belonging(entries, bank, census, vectors)
    shortlist = np.argsort(-belonging)[:_SHORTLIST].tolist()

    known = dict(zip(pitches, vectors, strict=True))
    if previous is not None:
        earlier = (candidate.pitch for candidate in previous.findings.candidates)
        known = dict(zip(earlier, previous.vectors, strict=True)) | known
    for row in shortlist:
        _, problem = problems[row]
        ways[row] = _best_way(problem, census)
        pitches[row] = bank.pitch(problem, ways[row])
    if fresh := [pitch for pitch in pitches if pitch not in known]:
        known |= dict(zip(fresh, embedder.embed(fresh, "query"), strict=True))
    vectors[:] = [known[pitch] for pitch in pitches]

    written = {r for r in shortlist if judge.weigh(pitches[r], vectors[r]).overlap > MOST_OVERLAP}
    candidates = tuple(
        Candidate(
            title=problem.title,
            pitch=pitches[row],
            trouble=problem.trouble,
            mechanism=ways[row],
            topic=topic,
            belonging=round(float(belonging[row]), 3),
            written=row in written,
        )
        for row, (topic, problem) in enumerate(problems)
    )
    topics = tuple(topic.model_copy(update={"problems": ()}) for topic in bank.topics)
    findings = Findings(census=census, candidates=candidates, topics=topics)
    return Survey(findings, vectors)


def _best_way(problem: Problem, census: Census) -> str:
    """The most natural mechanism, unless the field has proved another three times as often."""
    natural = next(iter(problem.ways))
    proved = max(problem.ways, key=census.proving)
    return proved if census.proving(proved) > 3 * census.proving(natural) else natural


def _belonging(entries: Sequence[Entry], bank: Bank, census: Census, vectors: Vectors) -> Vectors:
    """Closeness to the nearest fifth of the field, and the share of pages on the same topic.

    The single nearest page would reward what is nearly written already.
    """
    pages = np.stack([entries[row].vectors[0] for row in spread(len(entries), _SAMPLED_PAGES)])
    closeness = np.sort(vectors @ pages.T)[:, -(len(pages) // 5 + 1) :].mean(1)
    on_topic = [census.topics.get(t.name, 0) for t in bank.topics for _ in t.problems]
    return standardise(standardise(closeness) + standardise(np.sqrt(on_topic, dtype=np.float32)))
