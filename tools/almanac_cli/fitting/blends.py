"""Measures the whole verdict on the real fields, and fits the blends of `verdict/stages.py`.

    python -m almanac_cli.fitting.blends DATA WORK [FIELD ...]

Run `almanac_cli.fitting.network` first: each field is searched with the weights that never saw it.
The brain's blend depends on the reader's, so copy one across and run it again for the other.
"""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from almanac_cli.evaluation.verdicts import judge_of, report, try_probes
from almanac_cli.fitting.corpora import real_fields
from almanac_cli.fitting.remembering import RememberingEmbedder, remembering
from almanac_gateway.wiring import Wiring
from almanac_search.verdict.asking import ask_brain, ask_reader
from almanac_search.verdict.excerpts import idea_excerpt
from almanac_search.verdict.fitting import fit_calibration
from almanac_search.verdict.network import Network
from almanac_search.verdict.opinion import Opinion
from almanac_search.verdict.ruling import Neighbour
from almanac_search.verdict.stages import LEAST_READ, Blend, Stages, shown
from almanac_serving.settings import Settings

# A larger field counts for no more than so many ideas.
_FULL_WEIGHT = 100

# Whether an idea is an echo, its weight, and for each page the odds before and the model's opinion.
Row = tuple[bool, float, list[tuple[float, float]]]


def fit_blend(rows: Sequence[Row]) -> Blend:
    """The best page's blended odds must predict the label."""

    def loss(blend: Sequence[float]) -> float:
        best = (max(blend[0] * a + blend[1] * b for a, b in row[2]) + blend[2] for row in rows)
        pairs = zip(rows, best, strict=True)
        return float(sum(row[1] * (np.logaddexp(0, odds) - row[0] * odds) for row, odds in pairs))

    return Blend(*minimize(loss, [0.5, 0.5, 0], method="Nelder-Mead").x.round(2).tolist())


def _read(opinion: Opinion, idea: str, pages: Sequence[Neighbour]) -> list[tuple[float, float]]:
    opinions = opinion.ask(idea_excerpt(idea), [*map(shown, pages)]) or []
    return list(zip((page.odds for page in pages), opinions, strict=True))


def main(data: Path, work: Path, names: Sequence[str]) -> None:
    wiring, embedder = Wiring(Settings(models="compact")), RememberingEmbedder(work)
    reader, brain = (
        Opinion(model, remembering(ask, model, work), work, at_once=1, least_auc=0)
        for model, ask in (
            (wiring.reader, partial(ask_reader, wiring.reader)),
            (wiring.brain, partial(ask_brain, wiring.brain)),
        )
    )
    stages = Stages(reader, brain)
    for_reader: list[Row] = []
    for_brain: list[Row] = []
    fields = {field.name: field for field in real_fields(data)}
    for field in (fields[name] for name in names or fields):
        network = Network.model_validate_json((work / f"without-{field.name}.json").read_bytes())
        calibration = fit_calibration(embedder, network, lambda done, total: None)
        judge, search_index = judge_of(field, calibration, embedder)
        trials = try_probes(field.probes, judge, stages, search_index, embedder)
        print(report(field.name, trials).model_dump_json(), flush=True)
        weight = min(1, _FULL_WEIGHT / len(field.probes))
        for probe in field.probes:
            idea, is_echo = probe.idea, probe.label == "echo"
            ruling = judge.weigh(idea, embedder.embed([idea], "query")[0])
            for_reader.append(
                (is_echo, weight, _read(reader, idea, ruling.neighbours[:LEAST_READ]))
            )
            if not (ruling := stages.read(idea, ruling)).is_sure:
                for_brain.append((is_echo, weight, _read(brain, idea, ruling.neighbours[:1])))
    print(f"READER_BLEND = {fit_blend(for_reader)}\nBRAIN_BLEND = {fit_blend(for_brain)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
