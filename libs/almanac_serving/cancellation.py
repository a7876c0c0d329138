"""Stops work that nobody is waiting for."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread
from typing import Any

from almanac_contracts.errors import AlmanacError

_GLANCE_SECONDS = 0.1


class CallerLeftError(AlmanacError):
    """The caller left. Only the log shows this, under nginx's status for a closed request."""

    code = "caller_left"
    status = 499


def stop_if_cancelled(cancel: Event | None) -> None:
    if cancel and cancel.is_set():
        raise CallerLeftError("The caller left before the work was done.")


@contextmanager
def hanging_up(cancel: Event) -> Iterator[dict[str, Any]]:
    """Yields httpx's `extensions` for one request, whose connection is cut when `cancel` is set.

    httpx cannot be interrupted while it waits for a reply, and it shows a socket only as it
    connects. So the request must be made on a new connection.
    """
    finished = Event()

    def watch(connection: socket.socket) -> None:
        with connection:
            while not finished.wait(_GLANCE_SECONDS):
                if cancel.is_set():
                    with suppress(OSError):
                        connection.shutdown(socket.SHUT_RDWR)
                    return

    def trace(event: str, details: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            # A copy, since TLS takes the first over.
            connection = details["return_value"].get_extra_info("socket").dup()
            Thread(target=watch, args=[connection], name="hang up", daemon=True).start()

    stop_if_cancelled(cancel)
    try:
        yield {"trace": trace}
    except AlmanacError:
        stop_if_cancelled(cancel)
        raise
    finally:
        finished.set()
