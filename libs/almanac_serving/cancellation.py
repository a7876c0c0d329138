"""Stops work that nobody is waiting for."""

from threading import Event

from almanac_contracts.errors import AlmanacError


class CallerLeftError(AlmanacError):
    """Only the log ever shows it, under nginx's status for a closed request."""

    code = "caller_left"
    status = 499


def stop_if_cancelled(cancel: Event | None) -> None:
    if cancel and cancel.is_set():
        raise CallerLeftError("The caller left before the work was done.")
