"""The labelled real fields that the verdict is fitted and measured on.

The projects' texts belong to their authors and are not in this repository: `data` is a folder with
`corpora/{ethglobal,yc-2024,bolt-2025}.jsonl` and `exports/devpost-{2020,2023}.csv`.
"""

import json
import random
import re
from importlib.resources import files
from pathlib import Path
from typing import Any

from almanac_contracts.pages import Record
from almanac_index.sources import read_source
from almanac_search.verdict.examples import Example, Probe, as_pages

_PAIR_PAGES = 400


def real_fields(data: Path) -> list[Example]:
    starter = files("almanac_index") / "starter" / "starter-field.jsonl"
    return [
        *(_labelled(f"starter{part}", str(starter)) for part in ("", "-extra", "-long", "-typed")),
        _labelled("devpost-2023", str(data / "exports" / "devpost-2023.csv")),
        _labelled("devpost-2020", str(data / "exports" / "devpost-2020.csv")),
        _labelled("bolt-2025", str(data / "corpora" / "bolt-2025.jsonl")),
        tagline_field(data, "yc-2024"),
    ]


def corpus_rows(data: Path, corpus: str) -> list[dict[str, Any]]:
    lines = (data / "corpora" / f"{corpus}.jsonl").read_bytes().splitlines()
    return [json.loads(line) for line in lines]


def tagline_pairs(data: Path, corpus: str) -> list[Record]:
    """Returns projects whose tagline shares no phrase with their description, titles masked."""
    rows = [row for row in corpus_rows(data, corpus) if row.get("clean_pair")]
    random.Random(0).shuffle(rows)

    def masked(text: str, title: str) -> str:
        return re.sub(re.escape(title), "it", text, flags=re.I) if len(title) > 2 else text

    return [
        Record(
            id=row["id"],
            title=f"Project {number}",
            summary=masked(row["summary"], row["title"]),
            description=masked(row["description"], row["title"]),
        )
        for number, row in enumerate(rows)
    ]


def tagline_field(data: Path, corpus: str) -> Example:
    """Makes pages of descriptions, and ideas of half their taglines and as many from outside."""
    pairs = tagline_pairs(data, corpus)
    inside, outside = pairs[:_PAIR_PAGES], pairs[_PAIR_PAGES:]
    asked = _PAIR_PAGES // 2
    probes = [Probe(idea=p.summary, label="echo", echoes=(p.id or "",)) for p in inside[:asked]]
    probes += [Probe(idea=pair.summary, label="unwritten") for pair in outside[:asked]]
    records = [pair.model_copy(update={"summary": ""}) for pair in inside]
    return Example(corpus, as_pages(records, corpus), probes)


def _labelled(name: str, source: str) -> Example:
    lines = (files(__package__) / "probes" / f"{name}.probes.jsonl").read_bytes().splitlines()
    pages = as_pages(list(read_source(source).records), name)
    return Example(name, pages, [Probe.model_validate_json(line) for line in lines])
