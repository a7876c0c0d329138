"""The alien's mind: stateless calls, with the ledger, the scene and the player's words."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import BaseModel

from app_kit.errors import BadReplyError
from app_kit.models import Brain, ask, choose, likeliest
from first_contact import prompts
from first_contact.prompts import NONE, Deed, Idea
from first_contact.world import WAIT, Action, Places, Scene

TEMPERATURE = 0.4

_LOST = Deed(
    uses=NONE, say="My thoughts have come out sideways. Again?", action=WAIT.words, puzzle=""
)
# A needless proposal can be refused, and a missed lesson costs a turn.
_LESSON_FROM = 0.15
_NOISE_FROM, _REMARK_FROM = 0.6, 0.8
# Ideas that have nothing to do with a deed score under 0.01.
_FITS_FROM = 0.03


class Thought(BaseModel):
    deed: Deed
    idea: Idea | None = None


def _words_of(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]{3,}", text.lower())


def _is_the_players(idea: Idea, words: str) -> bool:
    """A model knows what "danger" means. The alien must learn only what it was told."""
    meant, said = (
        {word[:4] for word in re.findall(r"\w{4,}", text.lower())} for text in (idea.meaning, words)
    )
    return len(meant & said) > 1 and 2 * len(meant & said) >= len(meant)


def _may_do(action: Action, heard: Mapping[str, float], ledger: Mapping[str, str]) -> bool:
    """Noise moves nothing, and nor does a mere remark to an alien with no ideas, whose model
    knows full well what blankets are for. Only an order undoes a deed.
    """
    if action.verb == "take back":
        return likeliest(heard) == "order"
    is_lost = heard["noise"] >= _NOISE_FROM or (not ledger and heard["remark"] >= _REMARK_FROM)
    return not (is_lost and action.moves)


@dataclass(frozen=True)
class Alien:
    brain: Brain
    temperature: float = TEMPERATURE

    async def think(
        self, ledger: Mapping[str, str], scene: Scene, places: Places, words: str
    ) -> Thought:
        legal, seen = scene.legal(places), scene.describe(places)
        plain = _words_of(" ".join([seen, *legal]))
        try:
            # Asked in the same breath as its action, granite "learned" from nearly every message.
            heard = await choose(self.brain, prompts.hearing(words), prompts.KINDS)
            offered = [each for each in legal.values() if _may_do(each, heard, ledger)]
            choices = {
                "uses": [NONE, *ledger] if any(each.moves for each in offered) else [NONE],
                "action": [each.words for each in offered],
                "puzzle": ["", *(word for word in _words_of(words) if word not in plain)],
            }
            messages = prompts.acting(ledger, seen, words)
            deed = await ask(self.brain, messages, Deed, choices, temperature=self.temperature)
            idea = await self._taught(words) if heard["lesson"] >= _LESSON_FROM else None
            if deed.uses != NONE and legal[deed.action].moves:
                # An old idea takes no credit from one that is being taught.
                ideas = {**ledger, **({idea.name: idea.meaning} if idea else {})}
                deed = deed.model_copy(update={"uses": await self._behind(deed, ideas, scene)})
        except BadReplyError:
            return Thought(deed=_LOST)
        return Thought(deed=deed, idea=idea)

    async def warm_up(self) -> None:
        for messages in (
            prompts.hearing(""),
            prompts.acting({}, "", ""),
            prompts.learning(""),
            prompts.fitting("", "", ""),
        ):
            await self.brain.write(messages, max_tokens=1)

    async def _behind(self, deed: Deed, ideas: Mapping[str, str], scene: Scene) -> str:
        """Returns the idea that a deed is a case of. Left alone, a model credits any it has."""
        fits = {NONE: _FITS_FROM}
        for name, meaning in ideas.items():
            asked = prompts.fitting(scene.sight, deed.action, meaning)
            fits[name] = (await choose(self.brain, asked, ["Yes", "No"]))["Yes"]
        return likeliest(fits)

    async def _taught(self, words: str) -> Idea | None:
        """An idea is named by the player's own word."""
        if not (said := _words_of(words)):
            return None
        idea = await ask(self.brain, prompts.learning(words), Idea, {"name": said})
        return idea if _is_the_players(idea, words) else None
