"""A refresh that was asked for, and the queue in which it waits."""

import secrets
from datetime import UTC, datetime
from threading import Condition
from typing import Literal

from pydantic import ConfigDict, Field

from almanac_contracts.base import Value
from almanac_contracts.errors import ErrorDetail, NotFoundError
from almanac_contracts.fields import DEFAULT_FIELD, FIELD_NAME
from almanac_index.build import BuildSummary

_FINISHED_JOBS_KEPT = 100


class UnknownJobError(NotFoundError):
    code = "unknown_job"


class JobRequest(Value):
    # A caller who sends a `source` must hear that it was not read.
    model_config = ConfigDict(extra="forbid")

    field: str = Field(pattern=f"^{FIELD_NAME}$", examples=[DEFAULT_FIELD])
    force: bool = Field(False, description="Accept a source that lacks most of the field's pages.")


class JobProgress(Value):
    stage: str
    done: int
    total: int = Field(description="0 while it is unknown.")


class Job(Value):
    id: str
    field: str
    force: bool
    state: Literal["queued", "running", "done", "failed"]
    created_at: datetime
    progress: JobProgress | None = None
    summary: BuildSummary | None = None
    error: ErrorDetail | None = None


class JobQueue:
    """Holds jobs in memory only, since a restart refreshes every source anyway."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._changed = Condition()

    def add(self, request: JobRequest) -> Job:
        """Returns a new job, or an equal one that still waits, which bounds the queue."""
        with self._changed:
            for job in self._waiting():
                if (job.field, job.force) == (request.field, request.force):
                    return job
            finished = [job.id for job in self._jobs.values() if job.state in ("done", "failed")]
            for old in finished[:-_FINISHED_JOBS_KEPT]:
                del self._jobs[old]
            now = datetime.now(UTC)
            job = Job(id=secrets.token_hex(8), state="queued", created_at=now, **dict(request))
            self._jobs[job.id] = job
            self._changed.notify()
            return job

    def take(self, timeout: float) -> Job | None:
        """Returns the oldest waiting job, which is now running."""
        with self._changed:
            waiting = self._changed.wait_for(self._waiting, timeout)
            return self.update(waiting[0].id, state="running") if waiting else None

    def update(self, job_id: str, **changes: object) -> Job:
        with self._changed:
            job = self._jobs[job_id] = self._jobs[job_id].model_copy(update=changes)
            return job

    def get(self, job_id: str) -> Job:
        if job := self._jobs.get(job_id):
            return job
        raise UnknownJobError("There is no such job. Jobs are forgotten when the service restarts.")

    def newest_first(self) -> list[Job]:
        with self._changed:
            return list(reversed(self._jobs.values()))

    def _waiting(self) -> list[Job]:
        return [job for job in self._jobs.values() if job.state == "queued"]
