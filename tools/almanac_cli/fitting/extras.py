"""Fits the model that tells, from its wording, whether an idea may add a second feature.

python -m almanac_cli.fitting.extras
"""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import numpy as np

from almanac_search.verdict.extras import ASKED_FROM, TWO_PARTS
from groundwork.deciding import Decision

_FOLDS = 5


def _fitted(rows: Sequence[Sequence[str]]) -> Decision:
    labels, ideas = zip(*rows, strict=True)
    return Decision.fit_each(ideas, np.zeros((len(rows), 0)), [{x} & {TWO_PARTS} for x in labels])


def main() -> None:
    lines = (files(__package__) / "probes" / "extras.tsv").read_text("utf-8").splitlines()
    # Each pair of lines shares a topic, and so a fold.
    rows = [(at // 2 % _FOLDS, line.split("\t")) for at, line in enumerate(lines)]
    unseen = [_fitted([row for fold, row in rows if fold != left]) for left in range(_FOLDS)]
    asked = dict[str, list[bool]]()
    for fold, (label, idea) in rows:
        chance = unseen[fold].each_chance(idea, [])[TWO_PARTS]
        asked.setdefault(label, []).append(chance >= ASKED_FROM)
    for label, each in asked.items():
        print(f"Of unseen ideas labelled {label}, {np.mean(each):.2f} go to the brain.")
    target = Path(str(files("almanac_search.verdict") / "extras.npz"))
    target.write_bytes(_fitted([row for _, row in rows]).to_bytes())


if __name__ == "__main__":
    main()
