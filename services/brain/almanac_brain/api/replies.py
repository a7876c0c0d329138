"""What `/v1/chat/completions` answers, whole or in chunks."""

import secrets
import time
from collections.abc import Iterator
from typing import Literal

import httpx
from pydantic import Field, ValidationError

from almanac_brain.calls.formats import to_json
from almanac_contracts.base import Value
from almanac_contracts.errors import ModelUnavailableError
from almanac_contracts.models import Finish, ToolCall
from almanac_serving.client import lines

END_OF_STREAM = "[DONE]"


class CalledFunction(Value):
    name: str = ""
    arguments: str = ""


class Call(Value):
    index: int = 0
    id: str = Field(default_factory=lambda: f"call_{secrets.token_hex(12)}")
    type: Literal["function"] = "function"
    function: CalledFunction

    @classmethod
    def of(cls, call: ToolCall, index: int) -> "Call":
        function = CalledFunction(name=call.name, arguments=to_json(call.arguments))
        return cls(index=index, function=function)


class Reply(Value):
    """A whole message, or one chunk's part of it."""

    role: Literal["assistant"] | None = None
    content: str | None = None
    tool_calls: list[Call] | None = None


class Usage(Value):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    total_tokens: int = 0

    @classmethod
    def of(cls, finish: Finish) -> "Usage":
        read, written = finish.prompt_tokens, finish.completion_tokens
        return cls(prompt_tokens=read, completion_tokens=written, total_tokens=read + written)


class Heading(Value):
    id: str = Field(default_factory=lambda: f"chatcmpl-{secrets.token_hex(12)}")
    created: int = Field(default_factory=lambda: int(time.time()))
    model: str = ""


class Choice(Value):
    index: int = 0
    message: Reply
    finish_reason: str = Field(description="`stop`, `length` or `tool_calls`.")


class Completion(Heading):
    object: Literal["chat.completion"] = "chat.completion"
    choices: list[Choice]
    usage: Usage


class ChunkChoice(Value):
    index: int = 0
    delta: Reply = Reply()
    finish_reason: str | None = None


class Chunk(Heading):
    object: Literal["chat.completion.chunk"] = "chat.completion.chunk"
    choices: list[ChunkChoice]
    usage: Usage | None = None


class TokenCount(Value):
    tokens: int


class Tuning(Value):
    tuned: bool = Field(description="Whether it runs an adapter from `almanac train`.")


def read_chunks(response: httpx.Response) -> Iterator[Chunk]:
    """Raises if the server reports a failure, or hangs up before the end."""
    for line in lines(response):
        if not line.startswith("data:"):
            continue
        data = line.removeprefix("data:").strip()
        if data == END_OF_STREAM:
            return
        try:
            chunk = Chunk.model_validate_json(data)
        except ValidationError as error:
            raise ModelUnavailableError(f"The brain failed in mid-reply: {data[:300]}") from error
        yield chunk
    raise ModelUnavailableError("The brain hung up before its reply had ended.")
