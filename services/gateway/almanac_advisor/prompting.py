"""The shape of every prompt: a fixed beginning, which runtimes cache, and one last message."""

from collections.abc import Mapping

from pydantic import JsonValue

from almanac_contracts.models import ChatMessage


def labelled(**texts: str) -> str:
    """Returns a line for each text that is not empty. No text can begin a line of its own."""
    return "\n".join(f"{label}: {' '.join(text.split())}" for label, text in texts.items() if text)


def closed_object(properties: dict[str, JsonValue]) -> dict[str, JsonValue]:
    """Returns the schema of an object with all of these properties and no others."""
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }


def few_shot(task: str, examples: Mapping[str, str], question: str) -> tuple[ChatMessage, ...]:
    messages = [ChatMessage(role="system", content=task)]
    for asked, answered in examples.items():
        messages.append(ChatMessage(role="user", content=asked))
        messages.append(ChatMessage(role="assistant", content=answered))
    return (*messages, ChatMessage(role="user", content=question))
