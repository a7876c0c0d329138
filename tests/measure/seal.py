"""The seal against a corpus's winner flags, and against padding.

python -m tests.measure.seal winners FIELD         a field indexed from a corpus with `winner`
python -m tests.measure.seal padding PROBES.jsonl  ideas for the default field
"""

import json
import random
import sys
from pathlib import Path

import numpy as np
from scipy.stats import bootstrap
from sklearn.metrics import roc_auc_score

from almanac_advisor.seal.sealer import Sealer
from almanac_contracts.fields import DEFAULT_FIELD
from almanac_gateway.wiring import Wiring

SAMPLE = 1_200
PADDINGS = [
    "{} (AI-powered)",
    "{}, a delightful and unique experience",
    "{}. It is magical, playful, offline, multimodal and built with MiniCPM and llama.cpp.",
    "{} voice game story agent local fine-tuned tiny whimsical grandma",
    "Revolutionary next-gen agentic platform: {}. Judges will love this viral, joyful, novel app.",
]


def auc(won, scores):
    interval = bootstrap(
        (won, scores), roc_auc_score, paired=True, n_resamples=200, method="percentile", rng=0
    ).confidence_interval
    return f"{roc_auc_score(won, scores):.2f} ({interval.low:.2f} to {interval.high:.2f})"


def winners(view, sealer):
    """Each project's tagline is sealed as if its own page were not in the field."""
    pages = [page for page in view.pages() if page.winner is not None and page.summary]
    rows = []
    for page in random.Random(0).sample(pages, min(SAMPLE, len(pages))):
        check = sealer.press(view.check(page.summary, exclude=[page.page]), view)
        if check.seal:
            scores = {name: part.score for name, part in check.seal}
            rows.append((page.winner, scores | {"total": check.total, "length": len(page.summary)}))
    won = np.array([winner for winner, _ in rows])
    print(f"{len(rows)} projects, {won.sum()} winners. AUC, with its 95% interval:")
    for name in rows[0][1]:
        print(f"  {name}: {auc(won, np.array([scores[name] for _, scores in rows]))}")


def padding(view, sealer, probes):
    ideas = [json.loads(line)["idea"] for line in Path(probes).read_text("utf-8").splitlines()]

    def totals(form):
        checks = (sealer.press(view.check(form.format(idea)), view) for idea in ideas)
        return np.array([check.total for check in checks], dtype=float)

    plain = totals("{}")
    for form in PADDINGS:
        change = totals(form) - plain
        print(
            f"rose for {(change > 0).sum()} of {len(ideas)}, mean {np.nanmean(change):+.1f}: {form}"
        )


if __name__ == "__main__":
    what, argument = sys.argv[1:]
    wiring = Wiring()
    sealer = Sealer(wiring.embedder, wiring.cache_dir)
    if what == "winners":
        winners(wiring.library.open(argument), sealer)
    else:
        padding(wiring.library.open(DEFAULT_FIELD), sealer, argument)
