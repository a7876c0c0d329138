"""Runs blocking work off the event loop, and stops it when the caller leaves."""

import asyncio
from collections.abc import AsyncIterator, Callable, Generator, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from contextvars import copy_context
from threading import Event, Thread
from typing import TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from almanac_serving.gate import Gate

T = TypeVar("T")
Chunk = str | bytes

# Without the second, nginx holds a stream back until it ends.
_UNBUFFERED = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


async def call(request: Request, work: Callable[[Event], T], gate: Gate | None = None) -> T:
    """Returns the result of `work`, whose event is set if the caller leaves first."""
    cancel = Event()
    with gate or nullcontext(), _watching(request, cancel):
        # A limiter of its own, so that a full queue leaves the shared threads to other routes.
        return await to_thread.run_sync(work, cancel, limiter=CapacityLimiter(1))


async def stream(
    request: Request,
    produce: Callable[[Event], Generator[Chunk, None, None]],
    media_type: str,
    gate: Gate | None = None,
) -> Response:
    """Sends chunks as they are made. An error before the first one keeps its HTTP status.

    The generator runs to its end on one thread, however slowly the caller reads, so a slow reader
    holds no model. If the caller leaves, its event is set and it is closed.
    """
    cancel = Event()
    loop = asyncio.get_running_loop()
    # None marks the end.
    queue: asyncio.Queue[Chunk | Exception | None] = asyncio.Queue()

    def put(item: Chunk | Exception | None) -> None:
        with suppress(RuntimeError):  # The server has stopped.
            loop.call_soon_threadsafe(queue.put_nowait, item)

    def pump() -> None:
        try:
            with gate or nullcontext(), closing(produce(cancel)) as chunks:
                for chunk in chunks:
                    if cancel.is_set():
                        break
                    put(chunk)
        except Exception as error:
            put(error)
        put(None)

    async def take() -> Chunk | None:
        item = await queue.get()
        if isinstance(item, Exception):
            raise item
        return item

    async def body(chunk: Chunk | None) -> AsyncIterator[Chunk]:
        while chunk is not None:
            yield chunk
            chunk = await take()

    Thread(target=copy_context().run, args=[pump], name="stream", daemon=True).start()
    with _watching(request, cancel):
        first = await take()
    return _CancellingResponse(body(first), media_type, cancel)


class _CancellingResponse(StreamingResponse):
    def __init__(self, body: AsyncIterator[Chunk], media_type: str, cancel: Event) -> None:
        super().__init__(body, headers=_UNBUFFERED, media_type=media_type)
        self._cancel = cancel

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._cancel.set()


@contextmanager
def _watching(request: Request, cancel: Event) -> Iterator[None]:
    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        cancel.set()

    watcher = asyncio.create_task(watch())
    try:
        yield
    except asyncio.CancelledError:
        cancel.set()
        raise
    finally:
        watcher.cancel()
