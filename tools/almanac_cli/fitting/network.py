"""Fits the first stage's weights with the compact embedder.

    python -m almanac_cli.fitting.network DATA WORK

It replaces `network.json`, and leaves in WORK a network for each real field that was fitted
without it, for `almanac_cli.fitting.blends` to measure. `held-out/` is in no fit.
"""

import random
import sys
from collections import Counter
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logsumexp, softmax

from almanac_cli.fitting.cases import KINDS, Case, make_cases
from almanac_cli.fitting.corpora import real_fields, tagline_field
from almanac_cli.fitting.remembering import RememberingEmbedder
from almanac_contracts.models import Embedder
from almanac_search.verdict.examples import shipped_examples
from almanac_search.verdict.fitting import fit_calibration
from almanac_search.verdict.network import Network
from almanac_search.verdict.signals import whitener_for_ideas

Array = NDArray[Any]

# Each source's share of the fit. The shipped examples count as one source.
SHARES = {
    "shipped": 0.2, "starter": 0.1, "starter-extra": 0.1, "starter-typed": 0.06,
    "starter-long": 0.05, "devpost-2023": 0.11, "devpost-2020": 0.11, "yc-2024": 0.14,
    "ethglobal": 0.14, "bolt-2025": 0.1,
}  # fmt: skip
FOLDS = [
    ("starter", "starter-extra", "starter-long", "starter-typed"), ("devpost-2023", "yc-2024"),
    ("devpost-2020", "ethglobal"), ("bolt-2025",),
]  # fmt: skip
SIMILARITIES = ("whole", "lead", "passage", "bm25")
KEPT, UNITS, SEEDS, DECAY, RANKING = 16, 6, 3, 2.0, 0.3


def _as_arrays(cases: Sequence[Case], names: list[str]) -> tuple[Array, ...]:
    """Standardises the signals as a calibration would, and keeps each case's likeliest pages."""
    tables = [np.column_stack([case.signals[name] for name in names]) for case in cases]
    kinds = [(case.source, case.kind, case.is_echo) for case in cases]
    pairs = zip(tables, kinds, strict=True)
    shipped = np.concatenate([table for table, kind in pairs if kind[:2] == ("shipped", "given")])
    mean, spread = shipped.mean(axis=0), shipped.std(axis=0)
    similar = np.array([name.startswith(SIMILARITIES) for name in names])
    rows = np.zeros((len(cases), KEPT, len(names)), np.float32)
    right, real = np.zeros((2, len(cases), KEPT), bool)
    for at, (case, raw) in enumerate(zip(cases, tables, strict=True)):
        table = (raw - mean) / spread
        kept = np.argsort(-table @ similar)[:KEPT]
        rows[at, : len(kept)], right[at, : len(kept)] = table[kept], case.right[kept]
        real[at, : len(kept)] = True
    counts = Counter(kinds)
    weights = np.array([1500 * SHARES[k[0]] * KINDS[k[1:]] / counts[k] for k in kinds])
    return rows, right, real, weights, similar


def fit(cases: Sequence[Case], names: list[str]) -> Network:
    """The best page's odds must predict the label, and a right page must outrank the others."""
    rows, right, real, weights, similar = _as_arrays(cases, names)
    flat, labels = rows.reshape(-1, len(names)), np.array([case.is_echo for case in cases])
    ranked = RANKING * weights * right.any(axis=1) * [case.kind == "given" for case in cases]
    sizes = [len(names) * UNITS, UNITS, UNITS, len(names), 1]
    decay = np.repeat([DECAY, 0.1, DECAY / 4, DECAY, 0], sizes)
    floor = np.where(similar, 0, -np.inf)
    floors = np.r_[np.repeat(floor, UNITS), [-np.inf] * UNITS, [0] * UNITS, floor, -np.inf]

    def parts(point: Array) -> tuple[Array, ...]:
        hidden, *rest = np.split(point, np.cumsum(sizes)[:-1])
        return hidden.reshape(len(names), UNITS), *rest

    def loss(point: Array) -> tuple[float, Array]:
        hidden, hidden_bias, out, direct, bias = parts(point.astype(np.float32))
        units = np.tanh(flat @ hidden + hidden_bias)
        odds = np.where(real, (units @ out + flat @ direct + bias).reshape(real.shape), -1e4)
        best, of_right = logsumexp(4 * odds, axis=1) / 4, np.where(right, odds, -1e4)
        total = weights @ (np.logaddexp(0, best) - labels * best) + decay @ point**2
        total += ranked @ (logsumexp(2 * odds, axis=1) - logsumexp(2 * of_right, axis=1))
        slope = (weights * (expit(best) - labels))[:, None] * softmax(4 * odds, axis=1)
        slope += 2 * ranked[:, None] * (softmax(2 * odds, axis=1) - softmax(2 * of_right, axis=1))
        slope = slope.ravel().astype(np.float32)
        inner = slope[:, None] * out * (1 - units**2)
        slopes = (flat.T @ inner).ravel(), inner.sum(0), slope @ units, slope @ flat, slope.sum()
        return total, np.r_[slopes] + 2 * decay * point

    fits = []
    for seed in range(SEEDS):
        start = np.random.default_rng(seed).normal(
            np.repeat([0, 0, 0.5, 0, 0], sizes), np.repeat([0.1, 0.5, 0, 0, 0], sizes)
        )
        limits = {"bounds": [(low, None) for low in floors], "options": {"maxiter": 120}}
        fits.append(parts(minimize(loss, np.maximum(start, floors), jac=True, **limits).x))
    hidden, hidden_bias, out, direct, bias = zip(*fits, strict=True)
    # The mean of several networks is one wider network.
    return Network(
        signals=tuple(names),
        direct=np.mean(direct, axis=0).round(4).tolist(),
        bias=np.mean(bias).round(4),
        hidden=np.hstack(hidden).round(4).tolist(),
        hidden_bias=np.concatenate(hidden_bias).round(4).tolist(),
        hidden_out=(np.concatenate(out) / SEEDS).round(4).tolist(),
    )


def _as_json(network: Network, embedder: Embedder) -> str:
    line = fit_calibration(embedder, network, lambda done, total: None)
    reference = {"reference_slope": line.slope, "reference_intercept": line.intercept}
    return network.model_copy(update=reference).model_dump_json() + "\n"


def all_cases(data: Path, embedder: Embedder) -> list[Case]:
    shipped, chance = shipped_examples("fit"), random.Random(0)
    real = [*real_fields(data), tagline_field(data, "ethglobal")]
    cases: list[Case] = []
    for source, field in [("shipped", f) for f in shipped] + [(f.name, f) for f in real]:
        others = [probe.idea for other in shipped if other is not field for probe in other.probes]
        whitener = whitener_for_ideas(embedder.embed(others, "query"))
        cases += make_cases(source, field, whitener, embedder, chance)
    return cases


def main(data: Path, work: Path) -> None:
    embedder = RememberingEmbedder(work)
    cases = all_cases(data, embedder)
    embedder.save()
    names = list(cases[0].signals)
    for fold in FOLDS:
        text = _as_json(fit([case for case in cases if case.source not in fold], names), embedder)
        for name in fold:
            (work / f"without-{name}.json").write_text(text)
    target = Path(str(files("almanac_search.verdict") / "network.json"))
    target.write_text(_as_json(fit(cases, names), embedder))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
