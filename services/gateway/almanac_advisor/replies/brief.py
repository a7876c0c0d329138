"""What there is to say in a turn."""

from dataclasses import dataclass

from almanac_contracts.claims import Claim
from almanac_contracts.pages import PageRef
from almanac_contracts.verdicts import Check


@dataclass(frozen=True)
class Cue:
    """All that the brain is told, and so all that its sentences may rest on."""

    message: str
    evidence: tuple[str, ...]
    # What is said in its place, if none of the brain's sentences is shown.
    otherwise: str = ""
    # The builder's message before this one, where this one may lean on it.
    before: str = ""
    # The verdict that no sentence may contradict.
    check: Check | None = None


@dataclass(frozen=True)
class Brief:
    # Written by code from a card or the evidence, so it is true by construction.
    lead: str = ""
    cited: tuple[PageRef, ...] = ()
    # Nothing where the lead says it all, and the brain is not called.
    cue: Cue | None = None
    # Those that the lead tells of.
    claims: tuple[Claim, ...] = ()
    # Whether it answers a question that the event pack has nothing for.
    unanswered: bool = False
