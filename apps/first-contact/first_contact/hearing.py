"""What a player has said, what it points to, and how far an idea reaches, learned from examples."""

from importlib.resources import files
from typing import NamedTuple

from app_kit.learned import Learned
from app_kit.models import Embedder, likeliest
from groundwork.words import stems

# A needless proposal can be refused, and a missed lesson costs a turn.
_LESSON_FROM = 0.25
# Of unseen examples, this catches 0.82 of the riddles, and 0.02 at most of other talk.
_POINTS_FROM = 0.2


class Heard(NamedTuple):
    # An order, lesson, remark, noise, yes or no.
    kind: str
    # The answers of trials that it names or describes.
    points_to: frozenset[str] = frozenset()


def refers(thing: str, words: str, points_to: frozenset[str]) -> bool:
    return thing in points_to or stems(thing.split()[-1]) <= stems(words)


class Ears:
    def __init__(self, embedder: Embedder) -> None:
        examples = files("first_contact") / "examples"
        self._kinds = Learned(examples / "kinds", embedder)
        self._pointing = Learned(examples / "pointing", embedder)
        self._reach = Learned(examples / "reach", embedder)
        self._lessons = Learned(examples / "lessons", embedder)

    async def gives(self, lesson: str) -> str:
        """Returns what a lesson gives of an idea: its name, its meaning, or the whole."""
        return likeliest((await self._lessons.chances([lesson]))[0])

    async def points_to(self, words: str) -> frozenset[str]:
        (things,) = await self._pointing.chances([words])
        return frozenset(t for t, chance in things.items() if chance >= _POINTS_FROM) - {"none"}

    async def reach(self, meaning: str) -> dict[str, float]:
        """Returns the chance of each thing that a meaning may cover, such as food alone."""
        return (await self._reach.chances([meaning]))[0]

    async def hear(self, words: str) -> Heard:
        (kinds,) = await self._kinds.chances([words])
        kind = "lesson" if kinds["lesson"] >= _LESSON_FROM else likeliest(kinds)
        return Heard(kind, await self.points_to(words))
