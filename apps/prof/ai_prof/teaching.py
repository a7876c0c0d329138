"""Explains a slide, a sentence at a time, and can take up an explanation that was cut off."""

import re
from collections.abc import AsyncIterator, Sequence
from difflib import SequenceMatcher

from ai_prof.deck import Deck, Reading
from ai_prof.lecture import Explanation, changing, lecture_of
from app_kit.models import Brain, Message, prompt
from app_kit.sentences import as_sentences

_SYSTEM = """You are a friendly teaching assistant, speaking to one student who can see the slide. \
Do not read it out. In four short spoken sentences: say what it means in your own words, give one \
everyday analogy, and end with a question that checks their understanding. No lists or symbols."""
_MOST_SENTENCES = 7
_COPIED_WORDS = 9


def lesson_for(reading: Reading) -> list[Message]:
    return prompt(_SYSTEM, (), reading.told())


def is_read_out(sentence: str, reading: Reading) -> bool:
    said, written = (re.findall(r"\w+", text.lower()) for text in (sentence, reading.text))
    return SequenceMatcher(None, said, written, False).find_longest_match().size >= _COPIED_WORDS


async def spoken(
    brain: Brain, messages: Sequence[Message], max_tokens: int, heat: float
) -> AsyncIterator[str]:
    """Yields sentences with none of the marks of a written list."""
    async for sentence in as_sentences(
        brain.stream(messages, max_tokens=max_tokens, temperature=heat)
    ):
        if plain := re.sub(r"^(\d+\.|[-*#]+)(\s+|$)|\*\*|`", "", sentence).strip('"'):
            yield plain


async def explain(brain: Brain, reading: Reading, so_far: Sequence[str] = ()) -> AsyncIterator[str]:
    messages, said = lesson_for(reading), [*so_far]
    if so_far:
        messages.append({"role": "assistant", "content": " ".join(so_far)})
        messages.append({"role": "user", "content": "Go on from there, and finish briefly."})
    async for sentence in spoken(brain, messages, 160, 0.3):
        if len(said) < _MOST_SENTENCES and not (is_read_out(sentence, reading) or sentence in said):
            said.append(sentence)
            yield sentence


async def teach(brain: Brain, deck: Deck, number: int) -> AsyncIterator[str]:
    """Yields a slide's whole explanation: what is stored, and then the rest as it is written."""
    reading, known = deck.reading(number), lecture_of(deck).explanations.get(number, Explanation())
    for sentence in known.sentences:
        yield sentence
    if not known.is_whole:
        async for sentence in explain(brain, reading, known.sentences):
            known.sentences.append(sentence)
            with changing(deck) as lecture:
                lecture.explanations[number] = known
            yield sentence
        with changing(deck) as lecture:
            lecture.explanations[number] = Explanation(sentences=known.sentences, is_whole=True)
