"""The model-labelled messages that the classifier learns from: a file an intent, one a line."""

from dataclasses import dataclass
from importlib.resources import files

from almanac_advisor.routing.intents import Intent


@dataclass(frozen=True)
class Example:
    message: str
    intent: Intent


def load_examples() -> list[Example]:
    return [
        Example(message, intent)
        for intent in Intent
        for message in (files(__name__) / f"{intent}.txt").read_text("utf-8").splitlines()
    ]
