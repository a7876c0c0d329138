"""The messages of a chat in OpenAI's shape, to and from the brain's own."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from almanac_brain.calls.formats import to_json
from almanac_contracts.base import Value
from almanac_contracts.errors import BadInputError
from almanac_contracts.models import ChatMessage, Picture, ToolCall

ToolName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]{1,64}$")]


class TextPart(Value):
    type: Literal["text"]
    text: str


class ImagePart(Value):
    type: Literal["image_url"]
    image_url: Picture


Part = Annotated[TextPart | ImagePart, Field(discriminator="type")]


class FunctionCall(Value):
    name: ToolName
    arguments: str = Field(description="A JSON object, as text.")


class PastCall(Value):
    id: str | None = None
    function: FunctionCall

    def parsed(self) -> ToolCall:
        name, arguments = self.function.name, self.function.arguments or "{}"
        try:
            return ToolCall.model_validate_json(f'{{"arguments": {arguments}, "name": "{name}"}}')
        except ValidationError as error:
            raise BadInputError(f"The arguments of a call of {name} are no JSON object.") from error


class Message(Value):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[Part] | None = None
    name: str | None = Field(None, description="A speaker's name, shown before what they say.")
    tool_calls: list[PastCall] | None = None
    tool_call_id: str | None = None

    @property
    def images(self) -> tuple[Picture, ...]:
        return tuple(part.image_url for part in self.content or () if isinstance(part, ImagePart))

    def plain(self) -> ChatMessage:
        text = self.content or ""
        if not isinstance(text, str):
            text = "\n".join(part.text for part in text if isinstance(part, TextPart))
        return ChatMessage(
            role="system" if self.role == "developer" else self.role,
            content=f"{self.name}: {text}" if self.name and self.role == "user" else text,
            tool_calls=tuple(call.parsed() for call in self.tool_calls or ()),
            images=self.images,
        )


def plain_messages(messages: list[Message]) -> tuple[ChatMessage, ...]:
    """The model sees no ids, so the results of calls are put in the order of the calls."""
    places: list[tuple[int, int]] = []
    asked_at, ids = 0, []
    for position, message in enumerate(messages):
        if message.role != "tool":
            asked_at, ids = position, [call.id for call in message.tool_calls or ()]
        answers = message.tool_call_id
        rank = ids.index(answers) if answers and answers in ids else len(ids)
        places.append((asked_at, rank if message.role == "tool" else -1))
    ordered = sorted(zip(places, messages, strict=True), key=lambda placed: placed[0])
    return tuple(message.plain() for _, message in ordered)


def wire_message(message: ChatMessage) -> dict[str, object]:
    calls = [
        {"function": {"name": call.name, "arguments": to_json(call.arguments)}}
        for call in message.tool_calls
    ]
    content = with_images(message.content, message.images)
    return {"role": message.role, "content": content, "tool_calls": calls}


def with_images(text: str, images: Sequence[Picture]) -> str | list[dict[str, object]]:
    parts: list[dict[str, object]] = [{"type": "image_url", "image_url": dict(i)} for i in images]
    return [*parts, {"type": "text", "text": text}] if images else text
