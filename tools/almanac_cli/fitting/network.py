"""Fits the verdict's weights with the compact embedder, and measures them on unseen fields.

    python -m almanac_cli.fitting.network DATA --vectors vectors.pickle [--write]

Prints figures from four folds, each of which leaves whole fields out of the fit. With `--write` it
then fits on every field and replaces `network.json`. `held-out/` is in no fit.
"""

import argparse
import pickle
import random
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp, softmax

from almanac_cli.evaluation.verdicts import report, try_example
from almanac_cli.fitting.corpora import real_fields
from almanac_embed.local import LocalEmbedder
from almanac_search.array_index import ArrayIndex
from almanac_search.gaps.bank import load_bank
from almanac_search.verdict.examples import shipped_examples
from almanac_search.verdict.field_statistics import FieldStatistics
from almanac_search.verdict.fitting import fit_calibration
from almanac_search.verdict.network import Network
from almanac_search.verdict.passages import make_entries, read_project
from almanac_search.verdict.signals import Retriever, whitener_for_ideas
from almanac_serving.settings import Settings

# Each source's share of the fit. The shipped examples count as one source.
SHARES = {
    "shipped": 0.2, "starter": 0.13, "starter-extra": 0.13, "devpost-2023": 0.11,
    "devpost-2020": 0.11, "yc-2024": 0.14, "ethglobal": 0.14, "bolt-2025": 0.1,
    "starter-long": 0.05,
}  # fmt: skip
FOLDS = [
    ("starter", "starter-extra", "starter-long"), ("devpost-2023", "yc-2024"),
    ("devpost-2020", "ethglobal"), ("bolt-2025",),
]  # fmt: skip
# Within a source, by kind of case and label. `removed` is an echo whose pages were taken away, so
# that wording cannot give the label away; `small` is a field of 3 to 40 pages; `own` is a page's
# own text as the idea, with that page there or taken away; `pitch` is a long, specific pitch from
# the bank of gaps, which hardly any field has built.
KINDS = {
    ("given", True): 0.6, ("given", False): 0.29, ("removed", False): 0.16, ("pitch", False): 0.15,
    ("small", True): 0.075, ("small", False): 0.075, ("own", True): 0.02, ("own", False): 0.02,
}  # fmt: skip
SIMILARITIES = ("whole", "lead", "passage", "bm25")
KEPT, UNITS, SEEDS, DECAY, RANKING = 16, 6, 3, 2.0, 0.3


class RememberingEmbedder:
    def __init__(self, path):
        self.path, self.model = path, LocalEmbedder(Settings())
        self.known = pickle.loads(path.read_bytes()) if path.exists() else {}

    def embed(self, texts, kind):
        if new := list({text for text in texts if (kind, text) not in self.known}):
            vectors = self.model.embed(new, kind)
            self.known.update({(kind, t): v for t, v in zip(new, vectors, strict=True)})
        return np.stack([self.known[kind, text] for text in texts])

    def save(self):
        self.path.write_bytes(pickle.dumps(self.known))


@dataclass
class Case:
    source: str
    kind: str
    is_echo: bool
    signals: dict
    right: np.ndarray


def bank_pitches():
    bank = load_bank()
    problems = [problem for topic in bank.topics for problem in topic.problems]
    return [bank.pitch(problem, next(iter(problem.ways))) for problem in problems]


def make_cases(source, field, whitener, embedder, chance):
    entries = make_entries(field.pages, embedder)
    ideas = embedder.embed([probe.idea for probe in field.probes], "query")
    probes = list(zip(field.probes, ideas, strict=True))

    def retriever(entries):
        return Retriever(ArrayIndex(entries), FieldStatistics.measure(entries), whitener)

    def case(kind, retriever, idea, vector, right, without=()):
        exclude = {entry.page.page for entry in entries if entry.page.id in without}
        found = retriever.gather(idea, vector, exclude)
        marks = np.array([entry.page.id in right for entry in found.entries])
        return Case(source, kind, bool(right), found.signals, marks)

    whole = retriever(entries)
    yield from (case("given", whole, probe.idea, vector, probe.echoes) for probe, vector in probes)
    if source == "bolt-2025":  # Its labels name only some of the pages that do an idea.
        return
    pitches = bank_pitches()
    vectors = embedder.embed(pitches, "query")
    at_home = np.argsort(-vectors @ np.mean([entry.vectors[0] for entry in entries], axis=0))[:80]
    if len(entries) < 200:
        for row in chance.sample(range(len(pitches)), 50):
            yield case("pitch", whole, pitches[row], vectors[row], ())
    for size in (3, 3, 8, 8, 20, 40):
        few = chance.sample(entries, size)
        ids, small = {entry.page.id for entry in few}, retriever(few)
        built = [pair for pair in probes if ids & set(pair[0].echoes)][:12]
        unbuilt = chance.sample([p for p in probes if not ids & set(p[0].echoes)], len(built))
        for probe, vector in built + unbuilt:
            yield case("small", small, probe.idea, vector, ids & set(probe.echoes))
        for row in chance.sample(list(at_home), 5):
            yield case("pitch", small, pitches[row], vectors[row], ())
    if source in ("yc-2024", "ethglobal"):  # Their two labels are already worded alike.
        return
    for probe, vector in probes:
        if probe.echoes:
            yield case("removed", whole, probe.idea, vector, (), probe.echoes)
    twins = {page for probe in field.probes if len(probe.echoes) > 1 for page in probe.echoes}
    for entry in chance.sample([entry for entry in entries if entry.page.id not in twins], 20):
        text = chance.choice(read_project(entry.page).texts[:2])
        vector = embedder.embed([text], "query")[0]
        yield case("own", whole, text, vector, [entry.page.id])
        yield case("own", whole, text, vector, (), [entry.page.id])


def as_arrays(cases, names):
    """Standardised as a calibration would, and cut to each case's likeliest candidates."""
    tables = [np.column_stack([case.signals[name] for name in names]) for case in cases]
    kinds = [(case.source, case.kind, case.is_echo) for case in cases]
    pairs = zip(tables, kinds, strict=True)
    shipped = np.concatenate([table for table, kind in pairs if kind[:2] == ("shipped", "given")])
    similar = np.array([name.startswith(SIMILARITIES) for name in names])
    rows = np.zeros((len(cases), KEPT, len(names)), np.float32)
    right, real = np.zeros((2, len(cases), KEPT), bool)
    for at, (case, table) in enumerate(zip(cases, tables, strict=True)):
        table = (table - shipped.mean(axis=0)) / shipped.std(axis=0)
        kept = np.argsort(-table @ similar)[:KEPT]
        rows[at, : len(kept)], right[at, : len(kept)] = table[kept], case.right[kept]
        real[at, : len(kept)] = True
    weights = np.array([1500 * SHARES[k[0]] * KINDS[k[1:]] / kinds.count(k) for k in kinds])
    return rows, right, real, weights, similar


def fit(cases, names):
    """The best page's odds must predict the label, and a right page must outrank the others."""
    rows, right, real, weights, similar = as_arrays(cases, names)
    flat, labels = rows.reshape(-1, len(names)), np.array([case.is_echo for case in cases])
    ranked = RANKING * weights * right.any(axis=1) * [case.kind == "given" for case in cases]
    sizes = [len(names) * UNITS, UNITS, UNITS, len(names), 1]
    decay = np.repeat([DECAY, 0.1, DECAY / 4, DECAY, 0], sizes)
    floor = np.where(similar, 0, -np.inf)
    floors = np.r_[np.repeat(floor, UNITS), [-np.inf] * UNITS, [0] * UNITS, floor, -np.inf]

    def parts(weights):
        hidden, *rest = np.split(weights, np.cumsum(sizes)[:-1])
        return hidden.reshape(len(names), UNITS), *rest

    def loss(point):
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
        bounds = [(low, None) for low in floors]
        start = np.maximum(start, floors)
        fits.append(
            parts(minimize(loss, start, jac=True, bounds=bounds, options={"maxiter": 120}).x)
        )
    hidden, hidden_bias, out, direct, bias = zip(*fits, strict=True)
    # The mean of several networks is one wider network.
    return Network(
        signals=names,
        direct=np.mean(direct, axis=0).round(4).tolist(),
        bias=np.mean(bias).round(4),
        hidden=np.hstack(hidden).round(4).tolist(),
        hidden_bias=np.concatenate(hidden_bias).round(4).tolist(),
        hidden_out=(np.concatenate(out) / SEEDS).round(4).tolist(),
    )


def with_reference(network, embedder):
    line = fit_calibration(embedder, network, lambda done, total: None)
    return network.model_copy(
        update={"reference_slope": line.slope, "reference_intercept": line.intercept}
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--vectors", type=Path, required=True, help="a cache, made if missing")
    parser.add_argument("--write", action="store_true")
    parser.add_argument("--skip-folds", action="store_true")
    options = parser.parse_args()
    embedder, chance = RememberingEmbedder(options.vectors), random.Random(0)
    shipped, real = shipped_examples("fit"), real_fields(options.data)
    cases = []
    for source, field in [("shipped", f) for f in shipped] + [(f.name, f) for f in real]:
        others = [probe.idea for other in shipped if other is not field for probe in other.probes]
        whitener = whitener_for_ideas(embedder.embed(others, "query"))
        cases += make_cases(source, field, whitener, embedder, chance)
    names = list(cases[0].signals)
    if options.write:
        network = with_reference(fit(cases, names), embedder)
        target = files("almanac_search.verdict") / "network.json"
        target.write_text(network.model_dump_json() + "\n")
    embedder.save()
    for fold in [] if options.skip_folds else FOLDS:
        network = with_reference(fit([c for c in cases if c.source not in fold], names), embedder)
        calibration = fit_calibration(embedder, network, lambda done, total: None)
        for field in real:
            if field.name in fold:
                trials = try_example(field, calibration, embedder)
                print(report(field.name, trials).model_dump_json(), flush=True)


if __name__ == "__main__":
    main()
