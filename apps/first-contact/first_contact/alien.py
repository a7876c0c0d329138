"""The alien's mind. It settles on a deed and its cause first, and only then finds words for it."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher

from pydantic import BaseModel

from app_kit.errors import BadReplyError
from app_kit.models import Brain, Message, ask, likeliest
from first_contact import prompts
from first_contact.hearing import Ears, Heard, refers
from first_contact.prompts import Deed, Idea
from first_contact.world import WAIT, Action, Places, Scene
from groundwork.sentences import is_whole, sentences
from groundwork.words import stems, words

TEMPERATURE = 0.4

_PUZZLED = "“{}”. I have the word, and nothing to put in it. What does it mean?"
_TAUGHT = "“{}”. Have I got it right?"
# Of unseen examples, this credits 0.9 of the wide ideas, and 0.04 of those about food alone.
_FITS_FROM = 0.6
_NAMING = stems("call called mean means idea word name thats lesson oo")
# Oo's remark may not speak of a deed, which code has already told.
_OF_A_DEED = re.compile(
    r"(?i)\b(?:I(?:'ll|’ll| will| shall| am going| can)|let me|let's|I (?:put|give|gave|pick))\b"
)


@dataclass(frozen=True)
class Moment:
    ledger: Mapping[str, str]
    scene: Scene
    places: Places
    words: str
    heard: Heard
    # What was said just before, unless it was an order or was learned,
    # and any name that still lacks a meaning.
    earlier: str = ""
    puzzle: str = ""
    # In a trial, Oo obeys only an order that says what to use.
    is_literal: bool = False

    @property
    def moves(self) -> dict[str, Action]:
        return self.scene.legal(self.places)

    def names(self, thing: str) -> bool:
        return refers(thing, self.words, self.heard.points_to)


class Thought(BaseModel):
    action: Action = WAIT
    # The idea that led to the deed. An order needs none.
    used: str | None = None
    idea: Idea | None = None
    # A name that it was given with no meaning.
    puzzle: str = ""
    reply: str = ""
    why_it_waited: str = ""


@dataclass(frozen=True)
class Alien:
    brain: Brain
    ears: Ears
    temperature: float = TEMPERATURE

    async def think(self, moment: Moment) -> Thought:
        thought = Thought()
        with suppress(BadReplyError):
            if moment.heard.kind == "lesson":
                await self._learn(moment, thought)
            if moment.heard.kind in ("order", "lesson"):
                thought.action = await self._ordered(moment)
            if not (
                thought.action.moves
                or thought.idea
                or thought.puzzle
                or moment.heard.kind == "noise"
            ):
                thought.action, thought.used = await self._inspired(moment)
        thought.why_it_waited = "" if thought.action.moves else _why_it_waited(moment, thought)
        thought.reply = await self._reply(moment, thought)
        return thought

    async def warm_up(self) -> None:
        await self.ears.hear("Hello.")
        for messages in (prompts.obeying("", ""), prompts.remarking("", "", "")):
            await self.brain.write(messages, max_tokens=1)

    async def _choose(self, messages: Sequence[Message], moves: Mapping[str, Action]) -> Action:
        deed = await ask(self.brain, messages, Deed, {"action": [WAIT.words, *moves]})
        return moves.get(deed.action, WAIT)

    async def _ordered(self, moment: Moment) -> Action:
        """A lesson is an order only if it names something that is there, and undoes nothing."""
        moves = {
            name: each
            for name, each in moment.moves.items()
            if not (each.verb == "take back" and moment.heard.kind == "lesson")
            if not (moment.is_literal or moment.heard.kind == "lesson")
            or moment.names(each.to if each.verb == "put" and moment.is_literal else each.thing)
        }
        seen = moment.scene.describe(moment.places)
        # Outside a trial, an order such as "feed him" may leave the means to Oo.
        is_an_aim = moment.heard.kind == "order" and not moment.is_literal and moment.scene.sight
        if is_an_aim and not any(map(moment.names, moment.scene.things)):
            return await self._choose(prompts.solving(seen, moment.words), moves)
        return await self._choose(prompts.obeying(seen, moment.words), moves) if moves else WAIT

    async def _inspired(self, moment: Moment) -> tuple[Action, str | None]:
        """Oo looks for a deed only if one of its ideas, as it was worded, bears on the scene."""
        fits = {"": _FITS_FROM}
        for name, meaning in moment.ledger.items():
            # A wide name would lend its width to a narrow meaning that repeats it.
            reach = await self.ears.reach(re.sub(rf"(?i)\b{re.escape(name)}\b", "it", meaning))
            fits[name] = sum(reach.get(kind, 0) for kind in moment.scene.calls_for)
        if not (used := likeliest(fits)):
            return WAIT, None
        moves = {
            name: each
            for name, each in moment.moves.items()
            if each.to and moment.places[each.thing] != each.to
        }
        action = await self._choose(prompts.solving(moment.scene.describe(moment.places)), moves)
        return (action, used) if action.moves else (WAIT, None)

    async def _learn(self, moment: Moment, thought: Thought) -> None:
        """A model knows what "danger" means. The alien must learn only what it was told."""
        gives = await self.ears.gives(moment.words)
        idea = await self._idea(moment, gives)
        # Talk of Pip or of the apple teaches no idea.
        if not idea or stems(idea.name) & stems(" ".join(moment.scene.cast)):
            return
        meaning = _as_worded(idea.meaning, moment.words)
        if gives == "name":
            meaning = meaning or _as_worded(idea.meaning, moment.earlier)
            # Beside a bare name, the brain would take an order for its meaning.
            is_an_order = stems(meaning) & stems(" ".join(moment.scene.things))
            meaning = "" if is_an_order else meaning
        if len(stems(meaning) - stems(idea.name) - _NAMING) < 2:
            meaning = "" if gives == "name" else moment.words
        if meaning:
            thought.idea = idea.model_copy(update={"meaning": meaning.rstrip(".,;! ")})
        elif not any(stems(idea.name) == stems(name) for name in moment.ledger):
            thought.puzzle = idea.name

    async def _idea(self, moment: Moment, gives: str) -> Idea | None:
        """Returns the brain's reading of a lesson, under a name that the player used."""
        earlier = "" if gives == "whole" and not moment.puzzle else moment.earlier
        asked = prompts.learning(earlier, moment.words)
        if moment.puzzle and gives == "meaning":
            return await ask(self.brain, asked, Idea, {"name": [moment.puzzle]})
        said = words(f"{earlier} {moment.words}" if gives == "meaning" else moment.words)
        said += words(moment.puzzle)
        idea = await ask(self.brain, asked, Idea)
        if (name := " ".join(words(idea.name))) and f" {name} " in f" {' '.join(said)} ":
            return idea.model_copy(update={"name": name})
        names = [word for word in dict.fromkeys(said) if stems(word) - _NAMING and word.isalpha()]
        return await ask(self.brain, asked, Idea, {"name": names}) if names else None

    async def _reply(self, moment: Moment, thought: Thought) -> str:
        deed = thought.action.told
        if thought.puzzle:
            return f"{deed} {_PUZZLED.format(thought.puzzle)}".strip()
        if thought.idea:
            return f"{deed} {_TAUGHT.format(thought.idea.name)}".strip()
        cause = f"This is “{thought.used}”, as you taught me!" if thought.used else ""
        scene, action = moment.scene, thought.action
        asked = prompts.remarking(scene.sight, moment.words, deed)
        reply = await self.brain.write(asked, max_tokens=28, temperature=self.temperature)
        # It may not give a trial away, or name any thing or idea but those of its deed.
        others = stems(" ".join([*scene.things, *scene.containers, *moment.ledger]))
        others -= stems(f"{action.words} {thought.used or ''} {scene.sight}")
        is_at_a_loss = not action.moves and moment.heard.kind != "noise"
        remarks = [
            each
            for each in sentences(reply.text.strip('"'))[:2]
            if is_whole(each) and not (_OF_A_DEED.search(each) or stems(each) & others)
            # Of a scene that it has left alone, the brain would say that all is well.
            if not is_at_a_loss or each.endswith("?")
        ]
        stuck = _stuck(moment) if is_at_a_loss else ""
        return " ".join(filter(None, (deed, cause, *remarks, stuck))) or "Earth is very loud."


def _as_worded(copy: str, said: str) -> str:
    """Returns the run of the player's words that the brain copied, or "" if it wrote its own."""
    own = said.split()
    theirs, copied = ([tuple(words(each)) for each in text.split()] for text in (said, copy))
    *runs, _ = SequenceMatcher(None, theirs, copied, autojunk=False).get_matching_blocks()
    if not runs or 2 * sum(run.size for run in runs) < len(copied):
        return ""
    first, last = runs[0], runs[-1]
    return " ".join(own[max(first.a - first.b, 0) : last.a + len(copied) - last.b])


def _stuck(moment: Moment) -> str:
    if moment.is_literal and moment.ledger:
        return f"I cannot see how “{next(iter(moment.ledger))}” helps here. Is there a wider idea?"
    return "I do not know what to move, or where."


def _why_it_waited(moment: Moment, thought: Thought) -> str:
    if thought.idea or thought.puzzle:
        return "it is taking in what you said"
    if moment.heard.kind == "noise":
        return "that meant nothing to it"
    lack = "it saw no use for its ideas here" if moment.ledger else "it has no idea of its own yet"
    return lack if moment.is_literal else f"it heard no order, and {lack}"
