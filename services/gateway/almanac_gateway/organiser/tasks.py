"""Long work that an organiser has begun. Any gateway can tell how far it has got."""

import logging
import secrets
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from threading import BoundedSemaphore, Thread
from typing import Literal

from pydantic import AwareDatetime, Field

from almanac_contracts.base import Value
from almanac_contracts.errors import (
    AlmanacError,
    BusyError,
    ErrorDetail,
    NotFoundError,
    UnavailableError,
)
from almanac_contracts.records import RecordStore
from almanac_index.service.jobs import JobProgress
from almanac_serving.progress import Progress
from almanac_serving.records import Records

logger = logging.getLogger(__name__)

_AT_ONCE = 2
_BEAT_SECONDS = 0.5
_DEAD_AFTER = timedelta(seconds=60)
_KEPT_FOR = timedelta(hours=1)
_LOST = UnavailableError("The gateway that was doing this has stopped. Begin it again.")

Work = Callable[[Progress], str]


class UnknownTaskError(NotFoundError):
    code = "unknown_task"


class Task(Value):
    version: Literal[1] = 1
    id: str
    state: Literal["running", "done", "failed"] = "running"
    updated_at: AwareDatetime
    progress: JobProgress | None = None
    summary: str | None = Field(None, description="What was done, for a person to read.")
    error: ErrorDetail | None = None


class Tasks:
    def __init__(self, store: RecordStore) -> None:
        self._records = Records(store, "tasks", Task)
        self._places = BoundedSemaphore(_AT_ONCE)

    def start(self, work: Work, finish: Callable[[], None] = lambda: None) -> Task:
        """Runs `work` in the background. `finish` is called at the end, even if it never began."""
        task = Task(id=secrets.token_hex(8), updated_at=datetime.now(UTC))
        try:
            for old in [*self._records.all().values()]:
                if task.updated_at - old.updated_at > _KEPT_FOR:
                    self._records.delete(old.id)
            self._records.put(task.id, task)
            if not self._places.acquire(blocking=False):
                raise BusyError("This gateway is building already. Try again when that is done.", 5)
        except AlmanacError:
            finish()
            raise
        Thread(target=self._watch, args=(task, work, finish), name="task", daemon=True).start()
        return task

    def get(self, task_id: str) -> Task:
        if not (task := self._records.all().get(task_id)):
            raise UnknownTaskError("There is no such task. One is forgotten an hour after its end.")
        if task.state == "running" and datetime.now(UTC) - task.updated_at > _DEAD_AFTER:
            return task.model_copy(update={"state": "failed", "error": _LOST.body().error})
        return task

    def _watch(self, task: Task, work: Work, finish: Callable[[], None]) -> None:
        latest: dict[str, object] = {}
        outcome: Future[str] = Future()

        def report(stage: str, done: int, total: int) -> None:
            latest["progress"] = JobProgress(stage=stage, done=done, total=total)

        def run() -> None:
            try:
                outcome.set_result(work(report))
            except AlmanacError as error:
                outcome.set_exception(error)
            except Exception:
                logger.exception("An organiser's task failed.")
                outcome.set_exception(AlmanacError("It failed. The gateway's log has the cause."))

        def save(**changes: object) -> None:
            with suppress(UnavailableError):
                now = {"updated_at": datetime.now(UTC), **latest, **changes}
                self._records.put(task.id, task.model_copy(update=now))

        # A build can be cut off at any point, so shutting down does not wait for one.
        Thread(target=run, name="task work", daemon=True).start()
        while not wait([outcome], _BEAT_SECONDS).done:
            save()
        self._places.release()
        finish()
        if isinstance(error := outcome.exception(), AlmanacError):
            save(state="failed", error=error.body().error)
        else:
            save(state="done", summary=outcome.result())
