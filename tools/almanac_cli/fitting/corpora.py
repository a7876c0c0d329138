"""The labelled fields that the verdict is fitted and measured on.

The projects' texts belong to their authors and are not in this repository: `data` is a folder with
`corpora/{ethglobal,yc-2024,bolt-2025}.jsonl` and `exports/devpost-{2020,2023}.csv`.
"""

import json
import random
import re
from importlib.resources import files
from pathlib import Path

from almanac_contracts.pages import Record
from almanac_index.sources import read_source
from almanac_search.verdict.examples import Example, Probe, as_pages

HERE = Path(__file__).with_name("probes")
PAIR_PAGES = 400


def labelled(name, source):
    lines = (HERE / f"{name}.probes.jsonl").read_text().splitlines()
    pages = as_pages(list(read_source(str(source)).records), name)
    return Example(name, pages, [Probe.model_validate_json(line) for line in lines])


def tagline_pairs(data, corpus, sample):
    """Descriptions as pages; as ideas, their authors' taglines and as many from outside."""
    rows = map(json.loads, (data / "corpora" / f"{corpus}.jsonl").read_bytes().splitlines())
    rows = [row for row in rows if row.get("clean_pair")]
    random.Random(0).shuffle(rows)
    rows = rows[2 * PAIR_PAGES * sample :][: 2 * PAIR_PAGES]

    def masked(row, key):
        title = row["title"]
        return re.sub(re.escape(title), "it", row[key], flags=re.I) if len(title) > 2 else row[key]

    records = [
        Record(id=row["id"], title=f"Project {number}", description=masked(row, "description"))
        for number, row in enumerate(rows[:PAIR_PAGES])
    ]
    probes = [
        Probe(idea=masked(row, "summary"), label="echo", echoes=[row["id"]])
        for row in rows[:PAIR_PAGES]
    ] + [Probe(idea=masked(row, "summary"), label="unwritten") for row in rows[PAIR_PAGES:]]
    return Example(corpus, as_pages(records, corpus), probes)


def real_fields(data):
    starter = files("almanac_index") / "starter" / "starter-field.jsonl"
    return [
        labelled("starter", starter),
        labelled("starter-extra", starter),
        labelled("starter-long", starter),
        labelled("devpost-2023", data / "exports" / "devpost-2023.csv"),
        labelled("devpost-2020", data / "exports" / "devpost-2020.csv"),
        labelled("bolt-2025", data / "corpora" / "bolt-2025.jsonl"),
        tagline_pairs(data, "yc-2024", 0),
        tagline_pairs(data, "ethglobal", 0),
    ]
