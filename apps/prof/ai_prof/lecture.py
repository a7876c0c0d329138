"""A lecture so far: where it has got to, and all that was said, drawn and asked."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from pydantic import BaseModel, Field

from ai_prof.deck import Deck
from ai_prof.whiteboard import Drawing
from app_kit.storage import Document

Tool = Literal["goto_slide", "next_slide", "prev_slide", "look_closer", "draw", "clear_whiteboard"]


class Place(BaseModel):
    slide: int = Field(1, ge=1)
    sentence: int = Field(0, ge=0)


class Explanation(BaseModel):
    sentences: list[str] = []
    is_whole: bool = False


class Exchange(BaseModel):
    question: str
    # Nothing, if the deck does not cover it.
    slide: int | None
    answer: str


class Call(BaseModel):
    tool: Tool
    slide: int
    asked: str = ""


class Lecture(Document):
    place: Place = Place()
    explanations: dict[int, Explanation] = {}
    drawings: dict[int, Drawing] = {}
    exchanges: list[Exchange] = []
    trace: list[Call] = []


def lecture_of(deck: Deck) -> Lecture:
    return deck.files.load(deck.file("lecture.json"), Lecture, Lecture())


@contextmanager
def changing(deck: Deck) -> Iterator[Lecture]:
    """Await nothing inside, or another's change could be lost."""
    deck.about()
    lecture = lecture_of(deck)
    yield lecture
    deck.files.save(deck.file("lecture.json"), lecture)
