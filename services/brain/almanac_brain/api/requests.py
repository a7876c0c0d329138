"""The body of `/v1/chat/completions`, and how it maps to the brain's own request."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field, JsonValue, ValidationError, model_validator

from almanac_brain.calls.formats import to_json, tool_schema
from almanac_contracts.base import Value
from almanac_contracts.errors import BadInputError
from almanac_contracts.models import BrainRequest, ChatMessage, ToolCall, ToolSpec
from almanac_serving.openai import DEFAULT_MODEL

DEFAULT_MAX_TOKENS = 256
# Seeds are folded into the range that every runtime takes.
_SEEDS = 2**31

ToolName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]{1,64}$")]
StopString = Annotated[str, Field(max_length=200)]


class TextPart(Value):
    type: Literal["text"]
    text: str


class FunctionCall(Value):
    name: ToolName
    arguments: str = Field(description="A JSON object, as text.")


class PastCall(Value):
    function: FunctionCall

    def parsed(self) -> ToolCall:
        name, arguments = self.function.name, self.function.arguments or "{}"
        try:
            return ToolCall.model_validate_json(f'{{"arguments": {arguments}, "name": "{name}"}}')
        except ValidationError as error:
            raise BadInputError(f"The arguments of a call of {name} are no JSON object.") from error


class Message(Value):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[TextPart] | None = None
    tool_calls: list[PastCall] | None = None

    def plain(self) -> ChatMessage:
        parts = self.content or ""
        return ChatMessage(
            role="system" if self.role == "developer" else self.role,
            content=parts if isinstance(parts, str) else "\n".join(part.text for part in parts),
            tool_calls=tuple(call.parsed() for call in self.tool_calls or ()),
        )


class Function(Value):
    name: ToolName
    description: str | None = None
    parameters: dict[str, JsonValue] | None = None


class Tool(Value):
    type: Literal["function"] = "function"
    function: Function


class StreamOptions(Value):
    include_usage: bool = False


class PlainText(Value):
    type: Literal["text"]


class ChatRequest(Value):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"messages": [{"role": "user", "content": "Name an owl."}], "max_tokens": 16}
            ]
        }
    )

    model: str = DEFAULT_MODEL
    messages: list[Message] = Field(min_length=1, max_length=256)
    tools: list[Tool] | None = Field(None, max_length=64)
    tool_choice: Literal["none", "auto", "required"] | Tool | None = Field(
        None, description="`required`, or a named tool, constrains decoding to one valid call."
    )
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    max_tokens: int | None = Field(None, ge=1, description=f"{DEFAULT_MAX_TOKENS} by default.")
    max_completion_tokens: int | None = Field(None, ge=1)
    temperature: float | None = Field(None, ge=0, le=2)
    top_p: float | None = Field(None, gt=0, le=1)
    repetition_penalty: float | None = Field(None, ge=0.5, le=2)
    stop: StopString | Annotated[list[StopString], Field(max_length=16)] | None = None
    seed: int | None = None
    n: Literal[1] | None = None
    response_format: PlainText | None = Field(None, description="For JSON, require a tool call.")

    @model_validator(mode="before")
    @classmethod
    def _no_ignored_constraint(cls, body: object) -> object:
        """Other unknown fields are harmless, but a caller would trust the output of these."""
        for name in body if isinstance(body, dict) else ():
            if name.startswith("guided_") or name in ("structured_outputs", "grammar"):
                raise ValueError(f"{name} is not supported. Use a tool, with tool_choice")
        return body

    def for_brain(self) -> BrainRequest:
        choice = self.tool_choice
        functions = [tool.function for tool in self.tools or () if choice != "none"]
        if isinstance(choice, Tool):
            functions = [known for known in functions if known.name == choice.function.name]
            if not functions:
                raise BadInputError(f"tool_choice: {choice.function.name} is not among the tools.")
        sampling = {"temperature", "top_p", "repetition_penalty"}
        return BrainRequest(
            messages=tuple(message.plain() for message in self.messages),
            tools=tuple(ToolSpec(**known.model_dump(exclude_none=True)) for known in functions),
            require_tool=choice == "required" or isinstance(choice, Tool),
            max_tokens=self.max_completion_tokens or self.max_tokens or DEFAULT_MAX_TOKENS,
            stop=(self.stop,) if isinstance(self.stop, str) else tuple(self.stop or ()),
            seed=None if self.seed is None else self.seed % _SEEDS,
            **self.model_dump(include=sampling, exclude_none=True),
        )


def streaming_body(request: BrainRequest) -> dict[str, object]:
    """`request` as the body of a streamed call."""
    sampling = {"max_tokens", "temperature", "top_p", "repetition_penalty", "stop", "seed"}
    return {
        "model": DEFAULT_MODEL,
        "messages": [_message(message) for message in request.messages],
        "tools": [tool_schema(tool) for tool in request.tools],
        "tool_choice": "required" if request.require_tool else "auto",
        "stream": True,
        "stream_options": {"include_usage": True},
        **request.model_dump(include=sampling, exclude_none=True),
    }


def _message(message: ChatMessage) -> dict[str, object]:
    calls = [
        {"function": {"name": call.name, "arguments": to_json(call.arguments)}}
        for call in message.tool_calls
    ]
    return {"role": message.role, "content": message.content, "tool_calls": calls}


class CountRequest(Value):
    text: str
