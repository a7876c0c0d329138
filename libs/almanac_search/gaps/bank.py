"""The shipped bank: problems that people have, and the mechanisms that could meet them."""

import tomllib
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any, Literal

from almanac_contracts.base import Value

Kind = Literal["care", "craft", "outdoors", "paperwork", "play", "software"]


class Mechanism(Value):
    frame: str
    proved: str
    cues: str


class Problem(Value):
    title: str
    trouble: str
    who: str
    # Only the mechanisms that make sense here, the most natural first, each with what it takes in.
    ways: dict[str, str]
    payoff: str


class Topic(Value):
    name: str
    kind: Kind
    cues: str
    problems: tuple[Problem, ...]


class Bank(Value):
    mechanisms: dict[str, Mechanism]
    topics: tuple[Topic, ...]

    def pitch(self, problem: Problem, way: str) -> str:
        frame = self.mechanisms[way].frame
        return frame.format(who=problem.who, what=problem.ways[way], payoff=problem.payoff)


def load_bank() -> Bank:
    folder = files(__package__)
    topics = sorted(folder.joinpath("topics").iterdir(), key=lambda path: path.name)
    return Bank.model_validate(
        {
            "mechanisms": _read(folder / "mechanisms.toml"),
            "topics": [_read(path) for path in topics],
        }
    )


def _read(path: Traversable) -> dict[str, Any]:
    return tomllib.loads(path.read_text("utf-8"))
