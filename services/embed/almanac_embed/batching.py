"""Shares one model among many callers."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event
from typing import NamedTuple

import numpy as np

from almanac_contracts.models import Vectors
from almanac_embed.windows import Window
from almanac_serving.cancellation import stop_if_cancelled
from almanac_serving.openmp import releasing_openmp_threads

# Padding included. A CPU gains nothing from more, and a query waits for the batch in progress.
_BATCH_TOKENS = 512


class _Job(NamedTuple):
    windows: Sequence[Window]
    result: Future[Vectors]


class Batcher:
    """Runs the model on one thread, merging the small jobs that arrive while it is busy.

    A caller queues one batch at a time, so a query takes turns with a bulk job.
    """

    def __init__(self, encode: Callable[[Sequence[str]], Vectors]) -> None:
        self._encode = encode
        self._waiting: deque[_Job] = deque()
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="embed")

    def encode(self, windows: Sequence[Window], cancel: Event | None = None) -> Vectors:
        # Neighbours in length need little padding.
        order = np.argsort([window.tokens for window in windows], kind="stable")
        parts = []
        for batch in _batches([windows[at] for at in order]):
            stop_if_cancelled(cancel)
            job = _Job(batch, Future())
            self._waiting.append(job)
            self._thread.submit(self._run_next)
            parts.append(job.result.result())
        return np.concatenate(parts)[np.argsort(order)]

    @releasing_openmp_threads()
    def _run_next(self) -> None:
        jobs: list[_Job] = []
        windows: list[Window] = []
        while self._waiting and (not jobs or _fits([*windows, *self._waiting[0].windows])):
            jobs.append(self._waiting.popleft())
            windows.extend(jobs[-1].windows)
        if not jobs:
            return
        try:
            vectors = self._encode([window.text for window in windows])
        except Exception as error:
            for job in jobs:
                job.result.set_exception(error)
            return
        for job in jobs:
            job.result.set_result(vectors[: len(job.windows)])
            vectors = vectors[len(job.windows) :]


def _fits(windows: Sequence[Window]) -> bool:
    return len(windows) * max(window.tokens for window in windows) <= _BATCH_TOKENS


def _batches(windows: Sequence[Window]) -> Iterator[list[Window]]:
    batch: list[Window] = []
    for window in windows:
        if batch and not _fits([*batch, window]):
            yield batch
            batch = []
        batch.append(window)
    yield batch
