"""The written material behind the data set, and the line between training and testing."""

import tomllib
import zlib
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Literal

from pydantic import JsonValue

from almanac_contracts.base import Value

Side = Literal["train", "test"]
_ONE_IN = 8


class WrittenIdea(Value):
    title: str
    nickname: str
    topic: str
    pitch: str


@dataclass(frozen=True)
class Phrasing:
    template: str
    tool: str
    args: dict[str, JsonValue]


@dataclass(frozen=True)
class Material:
    ideas: list[WrittenIdea]
    phrasings: list[Phrasing]
    slots: dict[str, list[str]]


def load_material(side: Side) -> Material:
    """No idea and no phrasing is on both sides."""
    written = _read("phrasings.toml")
    ideas = [WrittenIdea(**idea) for idea in _read("ideas.toml")["idea"]]
    return Material(
        ideas=[idea for idea in ideas if _side_of(idea.pitch) == side],
        phrasings=[
            Phrasing(template, call["tool"], call.get("args", {}))
            for call in written["call"]
            for template in call["messages"]
            if _side_of(template) == side
        ],
        slots=written["slots"],
    )


def _side_of(text: str) -> Side:
    """By the text alone, so that adding material moves nothing across the line."""
    return "train" if zlib.crc32(text.encode()) % _ONE_IN else "test"


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "data" / name).read_text("utf-8"))
