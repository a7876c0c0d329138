"""`/v1/chat/completions`, for the brain service and the gateway alike."""

from collections.abc import Generator
from functools import partial
from threading import Event

from fastapi import APIRouter, Request, Response

from almanac_brain.api.answering import chunks, completion
from almanac_brain.api.replies import Completion, Heading, Identity, TokenCount, Tuning
from almanac_brain.api.requests import ChatRequest, CountRequest
from almanac_contracts.errors import BadInputError, BusyError, ModelUnavailableError, TooLargeError
from almanac_contracts.models import Brain
from almanac_serving.errors import documented
from almanac_serving.gate import Gate
from almanac_serving.openai import UnknownModelError, require_model
from almanac_serving.server_events import EVENT_STREAM, EVENT_STREAM_CONTENT, server_sent
from almanac_serving.streaming import call, stream

_STREAMED = {
    "description": "The completion. With `stream`, server-sent `chat.completion.chunk` events and "
    "then `[DONE]`. A failure in mid-stream is a last event with an `error`.",
    "content": EVENT_STREAM_CONTENT,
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
            return await stream(request, lambda end: _events(brain, body, end), EVENT_STREAM, gate)
        return await call(request, lambda end: _complete(brain, body, end), gate)

    @routes.post("/v1/chat/tokens", summary="A text's length, by the brain's tokenizer")
    def count_tokens(body: CountRequest) -> TokenCount:
        return TokenCount(tokens=brain.count_tokens(body.text))

    @routes.get("/v1/chat/tuning", summary="Whether the brain takes the advisor's short prompts")
    def read_tuning() -> Tuning:
        return Tuning(tuned=brain.is_tuned())

    @routes.get("/v1/chat/identity", summary="The brain's weights and their precision")
    def read_identity() -> Identity:
        return Identity(identity=brain.identity())

    return routes


def _heading(brain: Brain, body: ChatRequest) -> Heading:
    status = brain.status()
    require_model(body.model, status)
    return Heading(model=status.id)


def _complete(brain: Brain, body: ChatRequest, cancel: Event) -> Completion:
    return completion(partial(brain.stream, cancel=cancel), body, _heading(brain, body))


def _events(brain: Brain, body: ChatRequest, cancel: Event) -> Generator[str, None, None]:
    return server_sent(chunks(partial(brain.stream, cancel=cancel), body, _heading(brain, body)))
