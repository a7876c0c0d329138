"""`/v1/chat/completions`, for the brain service and the gateway alike."""

import json
import logging
from collections.abc import Generator, Iterable
from contextlib import closing
from threading import Event

from fastapi import APIRouter, Request, Response

from almanac_brain.api.replies import (
    END_OF_STREAM,
    Call,
    Choice,
    Chunk,
    ChunkChoice,
    Completion,
    Heading,
    Reply,
    TokenCount,
    Tuning,
    Usage,
)
from almanac_brain.api.requests import ChatRequest, CountRequest
from almanac_contracts.errors import (
    AlmanacError,
    BadInputError,
    BusyError,
    ModelUnavailableError,
    TooLargeError,
)
from almanac_contracts.models import Brain, BrainOutput, Finish, TextDelta, ToolCall
from almanac_serving.errors import documented
from almanac_serving.gate import Gate
from almanac_serving.openai import UnknownModelError, require_model
from almanac_serving.streaming import call, stream

logger = logging.getLogger(__name__)

_EVENT_STREAM = "text/event-stream"
_ONE_EVENT = {"type": "object", "properties": {"data": {"type": "string"}}, "required": ["data"]}
_STREAMED = {
    "description": "The completion. With `stream`, server-sent `chat.completion.chunk` events and "
    "then `[DONE]`. A failure in mid-stream is a last event with an `error`.",
    "content": {_EVENT_STREAM: {"schema": _ONE_EVENT}},
}


def router(brain: Brain, queue: int = 16) -> APIRouter:
    """The default queue suits a model in this process, whose replies share one device."""
    routes = APIRouter(
        responses=documented(BadInputError, TooLargeError, BusyError, ModelUnavailableError)
    )
    gate = Gate(queue, "the brain")

    @routes.post(
        "/v1/chat/completions",
        summary="A reply or tool calls, whole or streamed",
        response_model=Completion,
        responses={200: _STREAMED, **documented(UnknownModelError)},
    )
    async def create_chat_completion(body: ChatRequest, request: Request) -> Response | Completion:
        if body.stream:
            return await stream(request, lambda end: _events(brain, body, end), _EVENT_STREAM, gate)
        return await call(request, lambda end: _complete(brain, body, end), gate)

    @routes.post("/v1/chat/tokens", summary="A text's length, by the brain's tokenizer")
    def count_tokens(body: CountRequest) -> TokenCount:
        return TokenCount(tokens=brain.count_tokens(body.text))

    @routes.get("/v1/chat/tuning", summary="Whether the brain takes the advisor's short prompts")
    def read_tuning() -> Tuning:
        return Tuning(tuned=brain.is_tuned())

    return routes


def _heading(brain: Brain, body: ChatRequest) -> Heading:
    status = brain.status()
    require_model(body.model, status)
    return Heading(model=status.id)


def _complete(brain: Brain, body: ChatRequest, cancel: Event) -> Completion:
    heading = _heading(brain, body)
    *outputs, finish = brain.stream(body.for_brain(), cancel)
    assert isinstance(finish, Finish)
    text = "".join(output.text for output in outputs if isinstance(output, TextDelta))
    calls = [output for output in outputs if isinstance(output, ToolCall)]
    message = Reply(
        role="assistant",
        content=text.strip() or None if calls else text,
        tool_calls=[Call.of(one, index) for index, one in enumerate(calls)] or None,
    )
    return Completion(
        **dict(heading),
        choices=[Choice(message=message, finish_reason=finish.reason)],
        usage=Usage.of(finish),
    )


def _events(brain: Brain, body: ChatRequest, cancel: Event) -> Generator[str, None, None]:
    heading = _heading(brain, body)
    with_usage = bool(body.stream_options and body.stream_options.include_usage)
    begun = False
    try:
        with closing(brain.stream(body.for_brain(), cancel)) as outputs:
            for chunk in _chunks(outputs, heading, with_usage):
                begun = True
                yield _event(chunk.model_dump(mode="json"))
    except Exception as error:
        # Until the first chunk, a failure can still have its own HTTP status.
        if not begun:
            raise
        logger.exception("The brain failed in mid-reply")
        known = error if isinstance(error, AlmanacError) else AlmanacError("The brain failed.")
        yield _event(known.body().model_dump())
    else:
        yield f"data: {END_OF_STREAM}\n\n"


def _chunks(outputs: Iterable[BrainOutput], heading: Heading, with_usage: bool) -> Iterable[Chunk]:
    calls = 0
    for position, output in enumerate(outputs):
        delta = Reply(
            role=None if position else "assistant",
            content=output.text if isinstance(output, TextDelta) else None,
            tool_calls=[Call.of(output, calls)] if isinstance(output, ToolCall) else None,
        )
        calls += isinstance(output, ToolCall)
        reason = output.reason if isinstance(output, Finish) else None
        yield Chunk(**dict(heading), choices=[ChunkChoice(delta=delta, finish_reason=reason)])
        if with_usage and isinstance(output, Finish):
            yield Chunk(**dict(heading), choices=[], usage=Usage.of(output))


def _event(data: object) -> str:
    # Escaped to ASCII, since many clients take a raw U+2028 for the end of a line.
    return f"data: {json.dumps(data)}\n\n"
