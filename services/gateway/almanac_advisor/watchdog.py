"""Listens to the brain without ever hanging on it."""

import time
from collections.abc import Callable, Generator
from contextlib import closing
from contextvars import copy_context
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Event, Thread

from almanac_contracts.errors import (
    AlmanacError,
    BusyError,
    ModelUnavailableError,
    QuotaExceededError,
)
from almanac_contracts.models import Brain, BrainOutput, BrainRequest

_GLANCE_SECONDS = 0.1
# A brain that drips words gets this many times the patience for its whole answer.
_PATIENCES_IN_ALL = 3


class SilentBrainError(ModelUnavailableError):
    code = "brain_silent"


class LoadingBrainError(ModelUnavailableError):
    code = "brain_loading"


def excuse(error: AlmanacError) -> str:
    """What a builder is told when the brain takes no part in a turn."""
    match error:
        case QuotaExceededError():
            cause = "Your GPU quota is used up for now"
        case BusyError():
            cause = "The language model is busy"
        case SilentBrainError():
            cause = "The language model took too long"
        case LoadingBrainError():
            cause = "The language model is still loading"
        case _:
            cause = "The language model is unavailable"
    return f"{cause}, so this reply comes from templates. Verdicts, gaps and plans still work."


@dataclass(frozen=True)
class Watchdog:
    brain: Brain
    # Seconds of silence after which the brain is given up on.
    patience: float
    is_stopped: Callable[[], bool]

    def require_ready(self) -> None:
        status = self.brain.status()
        if status.state == "loading":
            raise LoadingBrainError(f"{status.id} is still loading.")
        if status.state == "down":
            raise ModelUnavailableError(status.detail or f"{status.id} is down.")

    def listen(self, request: BrainRequest) -> Generator[BrainOutput, None, None]:
        """Yields the brain's output until the turn is stopped. At its end, the model is too."""
        heard: SimpleQueue[BrainOutput | Exception | None] = SimpleQueue()
        halt = Event()

        # Its own thread, so that a slow reader never holds the model.
        def relay() -> None:
            try:
                with closing(self.brain.stream(request, halt)) as outputs:
                    for output in outputs:
                        if halt.is_set():
                            break
                        heard.put(output)
            except Exception as error:
                heard.put(error)
            heard.put(None)

        if self.is_stopped():
            return
        # ZeroGPU finds whom to charge in the request's context variables.
        Thread(target=copy_context().run, args=(relay,), name="brain", daemon=True).start()
        try:
            yield from self._watch(heard)
        finally:
            halt.set()

    def _watch(
        self, heard: SimpleQueue[BrainOutput | Exception | None]
    ) -> Generator[BrainOutput, None, None]:
        began = last_heard = time.monotonic()
        while not self.is_stopped():
            try:
                output = heard.get(timeout=_GLANCE_SECONDS)
            except Empty:
                deadline = min(
                    last_heard + self.patience, began + self.patience * _PATIENCES_IN_ALL
                )
                if time.monotonic() > deadline:
                    raise SilentBrainError("The brain did not answer in time.") from None
                continue
            if output is None:
                return
            if isinstance(output, AlmanacError):
                raise output
            if isinstance(output, Exception):
                raise ModelUnavailableError(f"The brain failed: {output}") from output
            last_heard = time.monotonic()
            yield output
