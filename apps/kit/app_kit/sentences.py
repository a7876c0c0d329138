"""Prose, a sentence at a time."""

import re
from collections.abc import AsyncIterator

_NO_END = "".join(rf"(?<!\b{word}\.)" for word in ("Dr", "Mr", "Mrs", "Ms", "vs", r"[a-z]\.[a-z]"))
_BETWEEN = re.compile(rf"(?:(?<=[.!?]){_NO_END}|(?<=[.!?][”\"]))\s+(?=[^\sa-z])|\s*\n\s*(?=\S)")


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _BETWEEN.split(text.strip()) if sentence]


def is_whole(sentence: str) -> bool:
    return sentence.rstrip("”\"')").endswith((".", "!", "?"))


async def as_sentences(pieces: AsyncIterator[str]) -> AsyncIterator[str]:
    """Yields each sentence as soon as the next begins. One that was cut off is left out."""
    rest, is_first = "", True
    async for piece in pieces:
        *whole, rest = _BETWEEN.split((rest + piece).lstrip())
        for sentence in whole:
            is_first = False
            yield sentence
    if rest.strip() and (is_first or is_whole(rest.strip())):
        yield rest.strip()
