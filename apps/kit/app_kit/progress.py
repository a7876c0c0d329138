"""How an engine tells of its work, with no knowledge of the page or terminal that shows it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

Event = dict[str, Any]

_listener: ContextVar[Callable[[Event], None]] = ContextVar("listener", default=lambda _: None)


def emit(kind: str, **data: object) -> None:
    _listener.get()({"type": kind, **data})


def report(text: str, done: int = 0, total: int = 0) -> None:
    emit("progress", text=text, done=done, total=total)


@contextmanager
def listening(listener: Callable[[Event], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
