"""Refuses work when full, so that overload gives quick answers and not long waits."""

from threading import BoundedSemaphore

from almanac_contracts.errors import BusyError


class Gate:
    """Admits `limit` requests at once, whether they are running or waiting for the model."""

    def __init__(self, limit: int, what: str) -> None:
        self._places = BoundedSemaphore(limit)
        self._refusal = f"The queue for {what} is full ({limit} requests). Try again shortly."

    def __enter__(self) -> None:
        if not self._places.acquire(blocking=False):
            raise BusyError(self._refusal)

    def __exit__(self, *_: object) -> None:
        self._places.release()
