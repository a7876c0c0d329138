"""The labelled cases that the first stage's network is fitted on."""

import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from almanac_contracts.models import Embedder, Vectors
from almanac_search.array_index import ArrayIndex
from almanac_search.gaps.bank import load_bank
from almanac_search.search_index import Entry
from almanac_search.verdict.examples import Example
from almanac_search.verdict.field_statistics import FieldStatistics
from almanac_search.verdict.passages import make_entries
from almanac_search.verdict.signals import Retriever, Signals
from almanac_search.verdict.whitener import Whitener

# Each kind's share of a source, by label. `removed` is an echo whose pages were taken away, so
# that wording cannot give the label away; `small` is a field of 3 to 40 pages; `own` is a page's
# own text as the idea, with that page there or taken away; `pitch` is a long, specific pitch from
# the bank of gaps, which hardly any field has built.
KINDS = {
    ("given", True): 0.6, ("given", False): 0.29, ("removed", False): 0.16, ("pitch", False): 0.15,
    ("small", True): 0.075, ("small", False): 0.075, ("own", True): 0.02, ("own", False): 0.02,
}  # fmt: skip


@dataclass(frozen=True)
class Case:
    source: str
    kind: str
    is_echo: bool
    signals: Signals
    # Whether each candidate page does the idea.
    right: NDArray[np.bool_]


def make_cases(
    source: str, field: Example, whitener: Whitener, embedder: Embedder, chance: random.Random
) -> Iterator[Case]:
    entries = make_entries(field.pages, embedder)
    ideas = embedder.embed([probe.idea for probe in field.probes], "query")
    probes = list(zip(field.probes, ideas, strict=True))

    def retriever_of(some: list[Entry]) -> Retriever:
        return Retriever(ArrayIndex(some), FieldStatistics.measure(some), whitener)

    def case(
        kind: str,
        retriever: Retriever,
        idea: str,
        vector: Vectors,
        right: Collection[str] = (),
        without: Collection[str] = (),
    ) -> Case:
        exclude = {entry.page.page for entry in entries if entry.page.id in without}
        found = retriever.gather(idea, vector, exclude)
        marks = np.array([entry.page.id in right for entry in found.entries])
        return Case(source, kind, bool(right), found.signals, marks)

    whole = retriever_of(entries)
    yield from (case("given", whole, probe.idea, vector, probe.echoes) for probe, vector in probes)
    if source == "bolt-2025":  # Its labels name only some of the pages that do an idea.
        return
    bank = load_bank()
    pitches = [bank.pitch(p, next(iter(p.ways))) for topic in bank.topics for p in topic.problems]
    vectors = embedder.embed(pitches, "query")
    at_home = np.argsort(-vectors @ np.mean([entry.vectors[0] for entry in entries], axis=0))[:80]
    if len(entries) < 200:
        for row in chance.sample(range(len(pitches)), 50):
            yield case("pitch", whole, pitches[row], vectors[row])
    for size in (3, 3, 8, 8, 20, 40):
        few = chance.sample(entries, size)
        ids, small = {entry.page.id for entry in few}, retriever_of(few)
        built = [pair for pair in probes if ids & set(pair[0].echoes)][:12]
        unbuilt = chance.sample([p for p in probes if not ids & set(p[0].echoes)], len(built))
        for probe, vector in built + unbuilt:
            yield case("small", small, probe.idea, vector, ids & set(probe.echoes))
        for row in chance.sample(list(at_home), 5):
            yield case("pitch", small, pitches[row], vectors[row])
    if source in ("yc-2024", "ethglobal"):  # Their two labels are already worded alike.
        return
    for probe, vector in probes:
        if probe.echoes:
            yield case("removed", whole, probe.idea, vector, without=probe.echoes)
    twins = {page for probe in field.probes if len(probe.echoes) > 1 for page in probe.echoes}
    for entry in chance.sample([entry for entry in entries if entry.page.id not in twins], 20):
        text = chance.choice([" ".join([entry.page.title, *entry.passages]), entry.passages[0]])
        vector = embedder.embed([text], "query")[0]
        yield case("own", whole, text, vector, [entry.page.id])
        yield case("own", whole, text, vector, without=[entry.page.id])
