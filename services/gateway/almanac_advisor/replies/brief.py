"""What there is to say about a card."""

from dataclasses import dataclass
from typing import Literal

from almanac_contracts.pages import PageRef

Occasion = Literal["echo", "unwritten", "gap", "score", "plan"]


@dataclass(frozen=True)
class Cue:
    """All that the brain is told of a card, and so all that its sentences may rest on."""

    occasion: Occasion
    # The pitch that the brain speaks about.
    idea: str
    # One line: the closest page, the weakest score or the risk.
    fact: str = ""
    is_echo: bool = False
    pages: tuple[PageRef, ...] = ()
    # On a close call the brain may call the idea neither new nor built.
    sure: bool = True


@dataclass(frozen=True)
class Brief:
    # Written by code from the card, so it is true by construction.
    lead: str
    # What to do next. It is left out if the brain has asked a question.
    closing: str = ""
    # Nothing where the lead says it all, and the brain is not called.
    cue: Cue | None = None
