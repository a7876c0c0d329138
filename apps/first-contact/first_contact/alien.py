"""The alien's mind: stateless calls, with the ledger, the scene and the player's words."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import BaseModel, Field

from app_kit.errors import BadReplyError
from app_kit.models import Brain, Message, Shape, ask, choose, prompt, quoted
from first_contact.world import WAIT, Places, Scene

NONE = "none"
TEMPERATURE = 0.4


class Deed(Shape):
    uses: str
    say: str = Field(max_length=200)
    action: str
    puzzle: str


class Idea(Shape):
    name: str
    meaning: str = Field(min_length=8, max_length=160)


class Thought(BaseModel):
    deed: Deed
    idea: Idea | None = None


def _asked(ledger: Mapping[str, str], scene: str, words: str) -> str:
    return (
        f"Ledger: {quoted(ledger) if ledger else 'empty'}\nScene: {scene}\nHuman: {quoted(words)}"
    )


_ACTING = """You are Oo, an alien on Earth. You know words, but have never lived. Answer in JSON.
Obey the human's order. With no order, act on an idea in your Ledger that fits the scene, and name \
it in "uses". With no order and no idea, only look.
say: a short, odd, literal remark. action: wait, look at X, give X to Y, put X in Y or take back X.
puzzle: a word that you did not understand, if any."""
_TIDY = {"tidy": "putting a thing back where it belongs"}
_DEEDS = (
    (
        _asked({}, "Bo the frog is thirsty. Here: cup, sock.", "Poor Bo. What do you think?"),
        Deed(
            uses=NONE, say="Bo is going dry. Is this a hobby?", action="look at Bo", puzzle="poor"
        ),
    ),
    (
        _asked({}, "Bo the frog is thirsty. Here: cup, sock.", "Let him have the cup."),
        Deed(
            uses=NONE, say="I will let the cup change owners.", action="give cup to Bo", puzzle=""
        ),
    ),
    (
        _asked(_TIDY, "A pen has fallen. Here: cup, pen, pond, pencil case.", "Oh dear."),
        Deed(
            uses="tidy",
            say="The pen is far from home. So am I.",
            action="put pen in pencil case",
            puzzle="",
        ),
    ),
    (
        _asked(_TIDY, "Here: cup, pen.", "blorp zzz you win"),
        Deed(uses=NONE, say="Your mouth is leaking noises.", action="wait", puzzle="blorp"),
    ),
)
_LOST = Deed(
    uses=NONE, say="My thoughts have come out sideways. Again?", action=WAIT.words, puzzle=""
)
# Asked in the same breath as its action, granite "learned" a word from nearly every message.
_TEACHES = "Does the message contain a definition, saying what a word means? Answer Yes or No."
# On 17 messages, lessons scored from 0.1, and the rest up to 0.083.
_TEACHES_FROM = 0.06
_FEWEST_WORDS_OF_A_LESSON = 4
_LEARNING = "A human teaches an idea. Give its one-word name and its general meaning, as JSON."
_IDEAS = (
    (
        "Sock in the drawer! Tidying is putting things back where they belong.",
        "tidying",
        "putting things back where they belong",
    ),
    (
        "when you let another go before you, thats being polite",
        "polite",
        "letting another go before you",
    ),
)


def _acting(ledger: Mapping[str, str], scene: str, words: str) -> list[Message]:
    examples = [(asked, quoted(dict(deed))) for asked, deed in _DEEDS]
    return prompt(_ACTING, examples, _asked(ledger, scene, words))


def _learning(words: str) -> list[Message]:
    examples = [
        (quoted(said), quoted({"name": name, "meaning": meaning})) for said, name, meaning in _IDEAS
    ]
    return prompt(_LEARNING, examples, quoted(words))


def _is_the_players(idea: Idea, words: str) -> bool:
    """A model knows what "danger" means. The alien must learn only what it was told."""
    meant, said = (
        {word[:4] for word in re.findall(r"\w{4,}", text.lower())} for text in (idea.meaning, words)
    )
    return len(meant & said) > 1 and 2 * len(meant & said) >= len(meant)


@dataclass(frozen=True)
class Alien:
    brain: Brain
    temperature: float = TEMPERATURE

    async def think(
        self, ledger: Mapping[str, str], scene: Scene, places: Places, words: str
    ) -> Thought:
        """Only legal actions are offered, and an idea is named by the player's own word."""
        said = re.findall(r"[^\W\d_]{3,}", words.lower())
        choices = {"uses": [NONE, *ledger], "action": [*scene.legal(places)], "puzzle": ["", *said]}
        messages = _acting(ledger, scene.describe(places), words)
        try:
            deed = await ask(self.brain, messages, Deed, choices, temperature=self.temperature)
            is_lesson = len(said) >= _FEWEST_WORDS_OF_A_LESSON and await self._teaches(words)
            idea = (
                await ask(self.brain, _learning(words), Idea, {"name": said}) if is_lesson else None
            )
        except BadReplyError:
            return Thought(deed=_LOST)
        return Thought(deed=deed, idea=idea if idea and _is_the_players(idea, words) else None)

    async def warm_up(self) -> None:
        for messages in (_acting({}, "", ""), _learning("")):
            await self.brain.write(messages, max_tokens=1)

    async def _teaches(self, words: str) -> bool:
        odds = await choose(
            self.brain, prompt(_TEACHES, (), f"Message: {quoted(words)}"), ["Yes", "No"]
        )
        return odds["Yes"] >= _TEACHES_FROM
