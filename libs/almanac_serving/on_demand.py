"""A model that is neither downloaded nor loaded until somebody asks for it."""

from collections.abc import Callable
from threading import Event, Lock
from time import monotonic
from typing import Generic

from almanac_contracts.errors import ModelLoadingError, ModelUnavailableError
from almanac_contracts.models import ModelStatus
from almanac_serving.cancellation import stop_if_cancelled
from almanac_serving.lifecycle import Loader, RuntimeT

# Enough to load from disk, and too little for a proxy to give up on the request.
PATIENCE_SECONDS = 20
_GLANCE_SECONDS = 0.1


class OnDemand(Generic[RuntimeT]):
    def __init__(self, model_id: str, load: Callable[[], RuntimeT]) -> None:
        self._loader = Loader(model_id, load)
        # Taken by the first caller, and never given back.
        self._asked = Lock()

    def status(self) -> ModelStatus:
        status = self._loader.status()
        if self._asked.locked():
            return status
        return ModelStatus(id=status.id, state="idle", detail="It loads on first use.")

    def get(self, cancel: Event) -> RuntimeT:
        """Returns the model, or raises if it is still loading after a short wait."""
        if self._asked.acquire(blocking=False):
            self._loader.start()
        wait_briefly(self._loader.status, cancel)
        if (status := self._loader.status()).state == "down":
            raise ModelUnavailableError(status.detail)
        return self._loader.get()

    def report(self, stage: str, done: int, total: int) -> None:
        self._loader.report(stage, done, total)


def wait_briefly(status: Callable[[], ModelStatus], cancel: Event) -> None:
    """Returns once a model is no longer loading, or raises after a short wait."""
    deadline = monotonic() + PATIENCE_SECONDS
    while (now := status()).state == "loading":
        if monotonic() >= deadline:
            raise ModelLoadingError(f"{now.id} is still loading. Try again shortly.")
        cancel.wait(_GLANCE_SECONDS)
        stop_if_cancelled(cancel)
