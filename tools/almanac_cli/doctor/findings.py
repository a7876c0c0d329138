"""The outcome of one check."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from almanac_contracts.errors import AlmanacError

State = Literal["ok", "note", "FAIL"]


class Finding(NamedTuple):
    state: State
    subject: str
    message: str


def examine(subject: str, check: Callable[[], str], advice: str = "") -> Finding:
    """`check` says what it found, or raises. `advice` is for errors that name no way out."""
    try:
        return Finding("ok", subject, check())
    except (AlmanacError, OSError) as error:
        return Finding("FAIL", subject, f"{str(error).rstrip('.')}. {advice}".strip())
    except ModuleNotFoundError as error:
        return Finding(
            "FAIL", subject, f"{error.name} is not installed. Install the extra that brings it."
        )
