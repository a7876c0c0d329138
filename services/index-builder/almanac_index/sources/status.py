"""Tells from an entry's status whether its makers meant it to be seen."""

import re
from collections.abc import Mapping

from almanac_search.readme.values import is_no, is_yes

_WITHHELD = re.compile(
    r"\b(?P<denied>(?:not|non|no longer|never|no) (?:an? |marked as |flagged as )?)?"
    r"(?P<state>draft|hidden|withdr[ae]wn?|spam|deleted|removed|disqualified|rejected|cancell?ed"
    r"|private|unpublished|unsubmitted|unlisted)s?\b"
)
_NEVER_SHOWN = re.compile(r"\bnot (yet )?(submitted|published|public|visible)\b")
_SHOWN = re.compile(r"\b(published|visible|public)$")


def why_unpublished(status: Mapping[str, object]) -> str | None:
    """Returns the reason to leave an entry out, given its status cells by their headings."""
    for heading, cell in status.items():
        if is_no(cell) and _SHOWN.search(_words(heading)):
            return "unpublished"
        # Under a heading such as "Is hidden", the cell only says yes or no.
        said = _words(heading if is_yes(cell) else str(cell or ""))
        if _NEVER_SHOWN.search(said):
            return "unpublished"
        for found in _WITHHELD.finditer(said):
            if not found["denied"]:
                return found["state"]
    return None


def _words(written: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", written[:200])
    return " ".join(re.findall("[a-z]+", spaced.lower()))
