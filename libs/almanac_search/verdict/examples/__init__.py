"""The labelled examples that ship with the product. All are invented and model-labelled.

`fit/` calibrates each embedder. `held-out/` is never fitted to, and `almanac eval` reports on it.
"""

import json
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal, Self

from pydantic import model_validator

from almanac_contracts.base import Value
from almanac_contracts.pages import Page, Record


class Probe(Value):
    """An idea, and what is true of it in one field."""

    idea: str
    label: Literal["echo", "unwritten"]
    # The ids of the pages that do it.
    echoes: tuple[str, ...] = ()
    style: str = "all"

    @model_validator(mode="after")
    def _only_an_echo_names_pages(self) -> Self:
        if self.echoes and self.label == "unwritten":
            raise ValueError("an unwritten idea has no echoes")
        return self


class Pair(Value):
    """An idea and a page's excerpt, as the reader and the brain are shown them."""

    idea: str
    page: str
    same: bool


@dataclass(frozen=True)
class Example:
    name: str
    pages: list[Page]
    probes: list[Probe]


def as_pages(records: list[Record], field: str) -> list[Page]:
    return [
        Page.model_validate(
            {**dict(record), "id": record.id or str(number), "field": field, "page": number}
        )
        for number, record in enumerate(records, start=1)
    ]


def shipped_examples(part: Literal["fit", "held-out"]) -> list[Example]:
    names = sorted({file.name.split(".")[0] for file in (files(__name__) / part).iterdir()})
    return [
        Example(
            name,
            as_pages(
                [*map(Record.model_validate_json, _lines(f"{part}/{name}.pages.jsonl"))], name
            ),
            [*map(Probe.model_validate_json, _lines(f"{part}/{name}.probes.jsonl"))],
        )
        for name in names
    ]


def labelled_pairs() -> list[Pair]:
    """Returns the pairs that calibrate a reader or a brain. The reader is not trained on them."""
    return [*map(Pair.model_validate_json, _lines("pairs.jsonl"))]


def brief_ideas() -> list[str]:
    """Ideas that are short or chatty enough to be mistaken for small talk."""
    return _lines("brief-ideas.txt")


def not_ideas() -> list[str]:
    return _lines("not-ideas.txt")


def translations() -> dict[str, list[str]]:
    found: dict[str, list[str]] = json.loads("\n".join(_lines("translations.json")))
    return found


def _lines(path: str) -> list[str]:
    return (files(__name__) / path).read_text(encoding="utf-8").splitlines()
