"""A model that loads once, on first use or ahead of it in the background."""

import logging
from collections.abc import Callable
from threading import Lock, RLock, Thread
from typing import Generic, TypeVar

from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential

from almanac_contracts.errors import AlmanacError, ModelUnavailableError
from almanac_contracts.models import ModelStatus
from almanac_serving.openmp import releasing_openmp_threads

logger = logging.getLogger(__name__)
RuntimeT = TypeVar("RuntimeT")

# Held while importing transformers and building a model. Its lazy imports race, and
# `from_pretrained` changes torch's default dtype and initialisers for the whole process.
TORCH_LOADING = RLock()

_FIRST_PAUSE_SECONDS = 5
_LONGEST_PAUSE_SECONDS = 600


class Loader(Generic[RuntimeT]):
    def __init__(self, model_id: str, load: Callable[[], RuntimeT]) -> None:
        self._model_id = model_id
        self._load = load
        self._lock = Lock()
        self._runtime: RuntimeT | None = None
        self._failure: str | None = None
        self._stage: ModelStatus | None = None

    def status(self) -> ModelStatus:
        if self._runtime is not None:
            return ModelStatus(id=self._model_id, state="ready")
        if stage := self._stage:
            return stage
        state = "down" if self._failure else "loading"
        return ModelStatus(id=self._model_id, state=state, detail=self._failure)

    def report(self, stage: str, done: int, total: int) -> None:
        """A `Progress` for `load` to call, which `status` shows until the stage is done."""
        share = round(done / total, 3) if total else 0
        status = ModelStatus(id=self._model_id, state="loading", detail=stage, progress=share)
        self._stage = None if 0 < total <= done else status

    def get(self) -> RuntimeT:
        """Waits for the model. After a failure, the next call tries again."""
        # Without the lock, which a forked worker could inherit while another thread holds it.
        if self._runtime is not None:
            return self._runtime
        with self._lock, releasing_openmp_threads():
            if self._runtime is None:
                try:
                    self._runtime = self._load()
                except AlmanacError as error:
                    self._failure = str(error)
                    raise
                except Exception as error:
                    self._failure = f"{self._model_id} could not be loaded: {error}"
                    raise ModelUnavailableError(self._failure) from error
                finally:
                    self._stage = None
            return self._runtime

    def start(self) -> None:
        """Loads in the background, and keeps trying. `status` tells how it is going."""
        keep_trying = Retrying(
            retry=retry_if_exception_type(AlmanacError),
            wait=wait_exponential(_FIRST_PAUSE_SECONDS, max=_LONGEST_PAUSE_SECONDS),
            before_sleep=self._log_first_failure,
        )
        name = f"load {self._model_id}"
        Thread(target=keep_trying, args=[self.get], name=name, daemon=True).start()

    def _log_first_failure(self, attempt: RetryCallState) -> None:
        """`status` goes on saying so; the log need not."""
        if attempt.attempt_number == 1:
            logger.error("%s", self._failure)
