"""Turns a model's timed tokens into words, placed in the recording."""

from collections.abc import Iterable

from almanac_asr.runtimes import Token
from almanac_asr.speech import Stretch
from almanac_contracts.audio import Word


def timed_words(tokens: Iterable[Token], stretch: Stretch, seconds: float) -> tuple[Word, ...]:
    """Returns the words of a stretch, with their times in a recording of so many `seconds`."""
    joined: list[Token] = []
    for token in tokens:
        if not joined or token.text[:1].isspace():
            joined.append(token)
        else:
            word = joined[-1]
            # A full stop's time is that of the pause after the word.
            end = token.end if any(map(str.isalnum, token.text)) else word.end
            joined[-1] = Token(word.text + token.text, word.start, end)
    words = []
    for text, *within in joined:
        start, end = (round(min(at, seconds), 2) for at in stretch.locate(*within))
        words += [Word(word=word, start=start, end=end) for word in text.split()]
    return tuple(words)
