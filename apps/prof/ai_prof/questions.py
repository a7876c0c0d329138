"""Finds the slide that holds an answer, and answers from it alone."""

import math
import re
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple

from ai_prof.deck import Reading
from ai_prof.preparation import Roles
from ai_prof.teaching import spoken
from app_kit.models import Brain, Embedder, Message, choose, prompt, quoted, similarity

NOT_COVERED = "The slides do not cover that, so I would rather not guess."
MOST_CHARS = 600
_SYSTEM = "You are a teaching assistant. Go by the slide alone."
_SEARCHED_BY_LINE, _MOST_LINES, _READ = 4, 12, 2
_WORDS_WEIGHT = 0.3
_COVERED_FROM, _SURE_FROM = 0.2, 0.9
_STEM = 5


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in re.findall(r"\w+", text.lower())}


class Place(NamedTuple):
    reading: Reading
    # The line that is closest to the question, and the slide's score with it.
    line: str = ""
    score: float = 0


def ranked(readings: Sequence[Reading], question: str, vector: Sequence[float]) -> list[Place]:
    """By meaning, and by the question's rarer words."""
    stems = [_stems(reading.text) for reading in readings]
    uses = Counter(stem for held in stems for stem in held)
    weights = {stem: math.log((len(readings) + 1) / (uses[stem] or 1)) for stem in _stems(question)}

    def placed(reading: Reading, held: set[str]) -> Place:
        shared = sum(weights[stem] for stem in weights.keys() & held) / (sum(weights.values()) or 1)
        return Place(reading, score=similarity(reading.vector, vector) + _WORDS_WEIGHT * shared)

    return sorted(map(placed, readings, stems), key=lambda place: -place.score)


async def _at_its_line(embedder: Embedder, place: Place, vector: Sequence[float]) -> Place:
    """One point on a slide about something else is lost in the whole slide's vector."""
    reading = place.reading
    lines = [line[:MOST_CHARS] for line in reading.text.splitlines() if line.count(" ") > 1]
    if not (lines := lines[:_MOST_LINES]):
        return place
    vectors = await embedder.embed([f"{reading.title}: {line}" for line in lines])
    closeness, line = max(zip((similarity(each, vector) for each in vectors), lines, strict=True))
    gain = (closeness - similarity(reading.vector, vector)) / 2
    return Place(reading, line, place.score + gain)


def _about(reading: Reading, question: str, task: str) -> list[Message]:
    """Both calls begin alike, so the slide is read once."""
    return prompt(_SYSTEM, (), f"{reading.told()}\nA student asks: {quoted(question)}\n{task}")


async def find_place(
    roles: Roles, readings: Sequence[Reading], question: str, current: Reading | None = None
) -> Place | None:
    """The slide on screen is tried last, for a question such as "why is that?"."""
    (vector,) = await roles.embedding.embed([question])
    near = ranked(readings, question, vector)[:_SEARCHED_BY_LINE]
    near = [await _at_its_line(roles.embedding, place, vector) for place in near]
    likely = sorted(near, key=lambda place: -place.score)[:_READ]
    if current and all(place.reading != current for place in likely):
        likely.append(Place(current))
    best, surest = None, _COVERED_FROM
    for place in likely:
        asked = _about(
            place.reading, question, "Does this slide help to answer it? Answer Yes or No."
        )
        if (odds := (await choose(roles.brain, asked, ["Yes", "No"]))["Yes"]) >= surest:
            best, surest = place, odds
        if surest >= _SURE_FROM:
            break
    return best


def answer(brain: Brain, place: Place, question: str) -> AsyncIterator[str]:
    hint = f"Look at the line {quoted(place.line)}. " if place.line else ""
    task = f"{hint}Answer in one short spoken sentence, with the slide's own facts and no others."
    return spoken(brain, _about(place.reading, question, task), 100, 0)
