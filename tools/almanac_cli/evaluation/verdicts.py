"""Scores verdicts against labelled ideas, after each stage and beside plain cosine."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.metrics import roc_auc_score

from almanac_contracts.base import Value
from almanac_contracts.errors import ModelUnavailableError
from almanac_contracts.models import Embedder
from almanac_contracts.verdicts import Check
from almanac_search.array_index import ArrayIndex
from almanac_search.search_index import SearchIndex
from almanac_search.verdict.calibration import Calibration
from almanac_search.verdict.examples import Example, Probe
from almanac_search.verdict.field_statistics import FieldStatistics
from almanac_search.verdict.judge import Judge
from almanac_search.verdict.passages import make_entries
from almanac_search.verdict.stages import NO_STAGES, Stages

_BINS = 10


@dataclass(frozen=True)
class Answer:
    verdict: str
    score: float
    top_three: frozenset[str]
    check: Check | None = None


@dataclass(frozen=True)
class Trial:
    probe: Probe
    search: Answer
    reader: Answer
    almanac: Answer
    cosine: Answer


class Figures(Value):
    accuracy: float
    # Both labels are needed for an AUC, and named pages for a recall.
    auc: float | None
    top_three: float | None
    calibration_error: float


class Report(Value):
    style: str
    ideas: int
    # The first stage alone, then with the reader, then with the brain as well.
    search: Figures
    reader: Figures
    almanac: Figures
    # The shares of the ideas that the brain read, and that were marked sure.
    second_opinions: float
    sure: float
    sure_accuracy: float | None
    # Echo at a cosine of 0.5 or more.
    cosine: Figures
    # At the threshold that turns out best, which no product can know beforehand.
    cosine_best_accuracy: float


def try_probes(
    probes: Iterable[Probe],
    judge: Judge,
    stages: Stages,
    search_index: SearchIndex,
    embedder: Embedder,
) -> list[Trial]:
    judges = [judge.with_stages(s) for s in (NO_STAGES, replace(stages, brain=None), stages)]
    trials = []
    for probe in probes:
        search, reader, whole = (_answer(each.check(probe.idea, "")) for each in judges)
        vector = embedder.embed([probe.idea], "query")[0]
        nearest = search_index.entries(search_index.nearest(vector, 3))
        cosine = max((float(entry.vectors[0] @ vector) for entry in nearest), default=0)
        by_cosine = Answer(
            "echo" if cosine >= 0.5 else "unwritten", cosine, frozenset(e.page.id for e in nearest)
        )
        trials.append(Trial(probe, search, reader, whole, by_cosine))
    return trials


def _answer(check: Check) -> Answer:
    # A figure that a missing stage has lowered would pass for the product's own.
    if check.caveat:
        raise ModelUnavailableError(f"{check.caveat} `almanac doctor` says why.")
    cited = frozenset(match.id for match in (check.echoes + check.near)[:3])
    return Answer(check.verdict, check.overlap, cited, check)


def judge_of(
    example: Example, calibration: Calibration, embedder: Embedder
) -> tuple[Judge, ArrayIndex]:
    entries = make_entries(example.pages, embedder)
    search_index = ArrayIndex(entries)
    return Judge(
        search_index, FieldStatistics.measure(entries), calibration, embedder
    ), search_index


def try_example(
    example: Example, calibration: Calibration, embedder: Embedder, stages: Stages = NO_STAGES
) -> list[Trial]:
    judge, search_index = judge_of(example, calibration, embedder)
    return try_probes(example.probes, judge, stages, search_index, embedder)


def report_by_style(trials: Sequence[Trial]) -> list[Report]:
    styles = sorted({trial.probe.style for trial in trials})
    parts = [report(style, [t for t in trials if t.probe.style == style]) for style in styles]
    return [report("all", trials), *parts] if len(styles) > 1 else parts


def report(style: str, trials: Sequence[Trial]) -> Report:
    probes = [trial.probe for trial in trials]
    is_echo = np.array([probe.label == "echo" for probe in probes])
    cosines = np.array([trial.cosine.score for trial in trials])
    checks = [(trial.almanac.check, trial.probe) for trial in trials if trial.almanac.check]
    sure = [check.verdict == probe.label for check, probe in checks if check.sure]
    return Report(
        style=style,
        ideas=len(trials),
        search=_figures(probes, [trial.search for trial in trials]),
        reader=_figures(probes, [trial.reader for trial in trials]),
        almanac=_figures(probes, [trial.almanac for trial in trials]),
        second_opinions=sum("brain" in check.read_by for check, _ in checks) / len(trials),
        sure=len(sure) / len(trials),
        sure_accuracy=sum(sure) / len(sure) if sure else None,
        cosine=_figures(probes, [trial.cosine for trial in trials]),
        cosine_best_accuracy=max(((cosines >= cut) == is_echo).mean() for cut in [*cosines, 2]),
    )


def _figures(probes: Sequence[Probe], answers: Sequence[Answer]) -> Figures:
    pairs = list(zip(probes, answers, strict=True))
    is_echo = np.array([probe.label == "echo" for probe in probes])
    scores = np.clip([answer.score for answer in answers], 0, 1)
    hits = [bool(answer.top_three & set(probe.echoes)) for probe, answer in pairs if probe.echoes]
    bins = np.minimum(scores * _BINS, _BINS - 1).astype(int)
    return Figures(
        # `unclear` counts as wrong.
        accuracy=float(np.mean([answer.verdict == probe.label for probe, answer in pairs])),
        auc=roc_auc_score(is_echo, scores) if len(set(is_echo)) == 2 else None,
        top_three=float(np.mean(hits)) if hits else None,
        calibration_error=np.abs(np.bincount(bins, scores - is_echo)).sum() / len(pairs),
    )
