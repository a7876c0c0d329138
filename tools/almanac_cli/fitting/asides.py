"""Fits the model that finds remarks addressed to the judge.

python -m almanac_cli.fitting.asides DATA
"""

import json
import sys
from importlib.resources import files
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from almanac_cli.fitting.corpora import corpus_rows
from almanac_search.gaps.bank import load_bank
from almanac_search.verdict import examples
from almanac_search.verdict.asides import BIAS, clauses, phrasing
from almanac_search.verdict.words import split_words

# The share of ordinary clauses that may be taken for asides.
_LOST = 0.002
_LEAST_WEIGHT = 0.15


def main() -> None:
    asides = (files(__package__) / "probes" / "asides.txt").read_text("utf-8").splitlines()
    bank = load_bank()
    texts = examples.brief_ideas()
    texts += [bank.pitch(p, next(iter(p.ways))) for topic in bank.topics for p in topic.problems]
    texts += [row["description"] for row in corpus_rows(Path(sys.argv[1]), "ethglobal")[:2000]]
    for field in examples.shipped_examples("fit"):
        texts += [probe.idea for probe in field.probes]
        texts += [f"{page.title}\n{page.summary}\n{page.description}" for page in field.pages]
    ordinary = sorted({clause for text in texts for clause in clauses(text) if split_words(clause)})
    vectoriser = DictVectorizer()
    rows = vectoriser.fit_transform(map(phrasing, asides + ordinary))
    labels = np.arange(rows.shape[0]) < len(asides)
    model = LogisticRegression(C=30, class_weight="balanced", max_iter=500)
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    unseen = cross_val_predict(model, rows, labels, cv=folds, method="decision_function")
    threshold = np.quantile(unseen[~labels], 1 - _LOST)
    print(f"Of unseen asides, {np.mean(unseen[labels] > threshold):.2f} are found.")
    model.fit(rows, labels)
    weights = {BIAS: model.intercept_[0] - threshold} | {
        phrase: weight
        for phrase, weight in zip(vectoriser.feature_names_, model.coef_[0], strict=True)
        if abs(weight) >= _LEAST_WEIGHT
    }
    target = Path(str(files("almanac_search.verdict") / "asides.json"))
    target.write_text(json.dumps({k: round(float(v), 2) for k, v in weights.items()}) + "\n")


if __name__ == "__main__":
    main()
