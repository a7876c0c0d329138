"""Accuracy and speed, on the model-written decks and questions in `decks/`."""

import asyncio
import time
import tomllib
from collections.abc import Awaitable
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pypdfium2 as pdfium
from pydantic import BaseModel

from ai_prof.deck import Deck, Reading
from ai_prof.preparation import Roles, prepare
from ai_prof.teaching import explain
from ai_prof.terminal import ask_deck, joined, prepared
from app_kit.endpoint import Endpoint
from app_kit.progress import report
from app_kit.storage import Files

DECKS = Path(str(files("ai_prof") / "decks"))
_TIMED_DECK = DECKS / "circuits.pdf"


class Result(BaseModel):
    questions: int = 0
    right_slide: int = 0
    right_answer: int = 0
    misses: list[str] = []

    def describe(self) -> str:
        figures = (
            f"Of {self.questions} questions: right slide {self.right_slide}, "
            f"right answer {self.right_answer}."
        )
        return "\n".join([*self.misses, figures])


async def evaluate(roles: Roles, limit: int | None) -> Result:
    """Slide 0 marks a question that the deck does not cover."""
    cases = tomllib.loads((DECKS / "questions.toml").read_text("utf-8"))["questions"][:limit]
    result = Result(questions=len(cases))
    for done, (name, question, slide, any_of) in enumerate(cases):
        deck = await prepared(roles, DECKS / f"{name}.pdf")
        report("Asking", done, len(cases))
        found = await ask_deck(roles, deck, question)
        is_there, is_right = (
            (found.slide or 0) == slide,
            any(w in found.answer.lower() for w in any_of),
        )
        result.right_slide += is_there
        result.right_answer += is_right
        result.misses += (
            [] if is_there and is_right else [f"{question} -> {found.slide}: {found.answer}"]
        )
    return result


async def _seconds(work: Awaitable[object]) -> float:
    began = time.perf_counter()
    await work
    return time.perf_counter() - began


async def first_sound(roles: Roles, voice: Endpoint) -> str:
    async def streamed(reading: Reading) -> float:
        began, said = time.perf_counter(), explain(roles.brain, reading)
        first = await anext(said)
        # As in a lecture, the brain goes on while the first sentence is turned into sound.
        rest = asyncio.create_task(joined(said))
        await voice.speak(first)
        seconds = time.perf_counter() - began
        await rest
        return seconds

    async def whole(reading: Reading) -> None:
        await voice.speak(await joined(explain(roles.brain, reading)))

    warm, *readings = (await prepared(roles, _TIMED_DECK)).readings()
    await streamed(warm)
    # Each has a title of its own, so that neither finds the slide in the server's cache.
    soon = median([await streamed(reading) for reading in readings])
    renamed = (r.model_copy(update={"title": r.title.lower()}) for r in readings)
    late = median([await _seconds(whole(reading)) for reading in renamed])
    return (
        f"First sound: {soon:.1f} s, against {late:.1f} s for a whole explanation: "
        f"{late / soon:.1f} times sooner."
    )


async def preparation(roles: Roles, small: int, large: int) -> str:
    async def timed(slides: int) -> float:
        with pdfium.PdfDocument(_TIMED_DECK) as source, pdfium.PdfDocument.new() as grown:
            for at in range(slides):
                grown.import_pages(source, [at % len(source)])
            grown.save(file := BytesIO())
        with TemporaryDirectory() as folder:
            return await _seconds(
                prepare(Deck.add(Files(Path(folder)), file.getvalue(), ""), roles)
            )

    await timed(1)
    few, many = await timed(small), await timed(large)
    return (
        f"Preparation: {few:.0f} s for {small} slides and {many:.0f} s for {large}: "
        f"{many / few:.1f} times, where linear is {large / small:.1f}."
    )
