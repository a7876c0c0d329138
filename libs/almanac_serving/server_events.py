"""Server-sent events as OpenAI's API has them: JSON objects, then `[DONE]` or one `error`."""

import json
import logging
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any

import httpx
from httpx_sse import EventSource
from pydantic import BaseModel, TypeAdapter, ValidationError

from almanac_contracts.errors import AlmanacError, ModelUnavailableError
from almanac_serving.cancellation import CallerLeftError

logger = logging.getLogger(__name__)

EVENT_STREAM = "text/event-stream"
_ONE_EVENT = {"type": "object", "properties": {"data": {"type": "string"}}, "required": ["data"]}
EVENT_STREAM_CONTENT = {EVENT_STREAM: {"schema": _ONE_EVENT}}
_END = "[DONE]"


def server_sent(events: Generator[BaseModel, None, None]) -> Generator[str, None, None]:
    """Writes events out. A failure before the first is raised, so that it keeps its HTTP status."""
    begun = False
    try:
        with closing(events):
            for event in events:
                begun = True
                yield _written(event)
    except Exception as error:
        if not begun or isinstance(error, CallerLeftError):
            raise
        logger.exception("A stream failed midway.")
        known = error if isinstance(error, AlmanacError) else AlmanacError("The model failed.")
        yield _written(known.body())
    else:
        yield f"data: {_END}\n\n"


def read_events(response: httpx.Response, shape: Any, service: str) -> Iterator[Any]:
    """Yields events of the type `shape`. Raises if the service fails or hangs up before the end."""
    adapter = TypeAdapter(shape)
    # An event with no data only keeps the connection alive.
    for data in filter(None, (sent.data for sent in EventSource(response).iter_sse())):
        if data == _END:
            return
        try:
            event = adapter.validate_json(data)
        except ValidationError as error:
            raise ModelUnavailableError(
                f"The {service} service failed in mid-reply: {data[:300]}"
            ) from error
        yield event
    raise ModelUnavailableError(f"The {service} service hung up before its reply had ended.")


def _written(event: BaseModel) -> str:
    # Escaped to ASCII, since many clients take a raw U+2028 for the end of a line.
    return f"data: {json.dumps(event.model_dump(mode='json'))}\n\n"
