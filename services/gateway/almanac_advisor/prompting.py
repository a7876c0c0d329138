"""The shape of every prompt: a fixed beginning, which runtimes cache, and one last message."""

from collections.abc import Mapping

from almanac_contracts.models import ChatMessage


def labelled(**texts: str) -> str:
    """Returns a line for each text that is not empty. No text can begin a line of its own."""
    return "\n".join(f"{label}: {' '.join(text.split())}" for label, text in texts.items() if text)


def few_shot(task: str, examples: Mapping[str, str], question: str) -> tuple[ChatMessage, ...]:
    messages = [ChatMessage(role="system", content=task)]
    for asked, answered in examples.items():
        messages.append(ChatMessage(role="user", content=asked))
        messages.append(ChatMessage(role="assistant", content=answered))
    return (*messages, ChatMessage(role="user", content=question))
