"""Finds the slide that holds an answer, and answers from it alone."""

import math
import re
from collections import Counter
from collections.abc import AsyncIterator, Sequence

from ai_prof.deck import Reading
from ai_prof.preparation import Roles
from ai_prof.teaching import spoken
from app_kit.models import Brain, Message, choose, prompt, quoted, similarity

NOT_COVERED = "The slides do not cover that, so I would rather not guess."
MOST_CHARS = 600
_SYSTEM = "You are a teaching assistant. Go by the slide alone."
_READ = 2
_WORDS_WEIGHT = 0.3
_COVERED_FROM = 0.2
_STEM = 5


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in re.findall(r"\w+", text.lower())}


def ranked(readings: Sequence[Reading], question: str, vector: Sequence[float]) -> list[Reading]:
    """By meaning, and by the question's rarer words."""
    stems = [_stems(reading.text) for reading in readings]
    uses = Counter(stem for held in stems for stem in held)
    weights = {stem: math.log((len(readings) + 1) / (uses[stem] or 1)) for stem in _stems(question)}

    def score(at: int) -> float:
        shared = sum(weights[stem] for stem in weights.keys() & stems[at]) / (
            sum(weights.values()) or 1
        )
        return similarity(readings[at].vector, vector) + _WORDS_WEIGHT * shared

    return [readings[at] for at in sorted(range(len(readings)), key=score, reverse=True)]


def _about(reading: Reading, question: str, task: str) -> list[Message]:
    """Both calls begin alike, so the slide is read once."""
    return prompt(_SYSTEM, (), f"{reading.told()}\nA student asks: {quoted(question)}\n{task}")


async def find_slide(
    roles: Roles, readings: Sequence[Reading], question: str, current: Reading | None = None
) -> Reading | None:
    """The slide on screen is tried last, for a question such as "why is that?"."""
    (vector,) = await roles.embedding.embed([question])
    likely = ranked(readings, question, vector)[:_READ]
    for reading in [*likely, *([current] if current and current not in likely else [])]:
        task = "Is the student's question about something on this slide? Answer Yes or No."
        if (await choose(roles.brain, _about(reading, question, task), ["Yes", "No"]))[
            "Yes"
        ] >= _COVERED_FROM:
            return reading
    return None


def answer(brain: Brain, reading: Reading, question: str) -> AsyncIterator[str]:
    task = "Answer in one or two spoken sentences. If the slide does not say, say so."
    return spoken(brain, _about(reading, question, task), 100, 0)
