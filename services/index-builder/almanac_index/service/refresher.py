"""The one thread that builds: the starter field first, then each job in turn."""

import logging
import math
import time
from dataclasses import replace
from threading import Event, Thread
from typing import NamedTuple

from almanac_contracts.errors import AlmanacError, UnavailableError, UnknownFieldError
from almanac_contracts.fields import DEFAULT_FIELD
from almanac_contracts.models import ModelStatus
from almanac_index.build import Builder, BuildSummary
from almanac_index.service.jobs import Job, JobProgress, JobQueue, JobRequest
from almanac_index.service.settings import IndexSettings
from almanac_search.library import FieldLibrary

logger = logging.getLogger(__name__)

_TICK_SECONDS = 1.0
_LONGEST_PAUSE_SECONDS = 10.0
_FIRST_RETRY_SECONDS = 5.0
_LONGEST_RETRY_SECONDS = 900.0


class _Retry(NamedTuple):
    due: float
    pause: float


class Refresher:
    def __init__(self, settings: IndexSettings, builder: Builder) -> None:
        self.jobs = JobQueue()
        self._sources = settings.index_sources
        self._interval = settings.index_every_minutes * 60 or math.inf
        self._builder = builder
        self._waiting_for: str | None = "The starter field is being built."
        # The fields whose last refresh met an outage.
        self._retries: dict[str, _Retry] = {}
        self._stopping = Event()

    def start(self) -> None:
        # A build can be cut off at any point, so shutting down does not wait for one.
        Thread(target=self._work, name="refresher", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    def status(self) -> ModelStatus:
        """The embedder's, once the default field stands. Raises while the store is out of reach."""
        status = self._builder.embedder.status()
        if self._waiting_for:
            return ModelStatus(id=status.id, state="loading", detail=self._waiting_for)
        self._builder.store.names()
        return status

    def submit(self, request: JobRequest) -> Job:
        if request.field not in self._sources:
            raise UnknownFieldError(
                f"No source is configured for the field {request.field}. "
                "Add it to ALMANAC_INDEX_SOURCES, and restart the index builder."
            )
        return self.jobs.add(request)

    def _work(self) -> None:
        due, pause = time.monotonic(), _TICK_SECONDS
        while not self._stopping.is_set():
            if time.monotonic() >= due:
                if not self._prepare():
                    self._stopping.wait(pause)
                    pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
                    continue
                for name in self._sources:
                    self.jobs.add(JobRequest(field=name))
                due = time.monotonic() + self._interval
            for name, retry in self._retries.items():
                if time.monotonic() >= retry.due:
                    # Never forced: the source may have changed since anyone looked at it.
                    self.jobs.add(JobRequest(field=name))
            if job := self.jobs.take(_TICK_SECONDS):
                self._run(job)

    def _prepare(self) -> bool:
        """The embedder and the store may well start later than this service does."""
        try:
            self._builder.embedder.embed(["A first page."], "document")
            FieldLibrary(self._builder).field(DEFAULT_FIELD, keyed=True)
        except Exception as error:
            reason = f"The default field cannot be built yet: {error}"
            if reason != self._waiting_for:
                logger.warning("%s", reason, exc_info=not isinstance(error, AlmanacError))
            self._waiting_for = reason
            return False
        self._waiting_for = None
        return True

    def _run(self, job: Job) -> None:
        last = self._retries.pop(job.field, None)
        try:
            summary = self._refresh(job)
        except AlmanacError as error:
            logger.warning("The field %s was not refreshed: %s", job.field, error)
            self.jobs.update(job.id, state="failed", error=error.body().error)
            if isinstance(error, UnavailableError):
                pause = (
                    min(2 * last.pause, _LONGEST_RETRY_SECONDS) if last else _FIRST_RETRY_SECONDS
                )
                self._retries[job.field] = _Retry(time.monotonic() + pause, pause)
        except Exception:
            logger.exception("The field %s was not refreshed.", job.field)
            fault = AlmanacError("The build failed. The index builder's log has the cause.")
            self.jobs.update(job.id, state="failed", error=fault.body().error)
        else:
            logger.info("%s", summary.describe())
            self.jobs.update(job.id, state="done", summary=summary)

    def _refresh(self, job: Job) -> BuildSummary:
        def report(stage: str, done: int, total: int) -> None:
            self.jobs.update(job.id, progress=JobProgress(stage=stage, done=done, total=total))

        stored = self._builder.store.open(job.field)
        return replace(self._builder, progress=report).index(
            self._sources[job.field],
            job.field,
            columns=stored.manifest.columns if stored else (),
            force=job.force,
        )
