"""Builders' messages, each with the board that it was sent from and the call that it deserves."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from almanac_advisor import board
from almanac_advisor.memory import blank_conversation
from almanac_cli.training.material import Material, Phrasing, WrittenIdea
from almanac_contracts.conversations import Conversation
from almanac_contracts.fields import DEFAULT_FIELD
from almanac_contracts.models import ToolCall
from almanac_index.packs import load_pack, shipped_packs

# Stands for the call where a message needs no tool.
NO_TOOL = "talk"
_WITH_SLOTS, _WITHOUT_SLOTS = 3, 1
_OPENERS = ("um ", "ok so ", "hmm, ", "right, ", "Mothback, ", "actually ", "uh yeah ")
_CLOSERS = (" please", " thanks", " I guess", "!!", " lol")


@dataclass(frozen=True)
class Labelled:
    message: str
    conversation: Conversation
    # Arguments that are not given here are not judged.
    call: ToolCall


def conversation_with(titles: Sequence[str]) -> Conversation:
    """The last of them is the active idea."""
    conversation = blank_conversation(DEFAULT_FIELD)
    for title in titles:
        conversation = board.put(conversation, board.new_idea(title, title))
    return conversation


class MessageWriter:
    def __init__(self, material: Material, seed: int = 0) -> None:
        self._material = material
        self._random = random.Random(seed)
        packs = [load_pack(name) for name in shipped_packs()]
        tracks = [track for pack in packs for track in pack.tracks]
        self._tracks = [name for track in tracks for name in (track.id, track.name)]
        self._tracks += ["health", "education", "games"]
        self._goals = [
            name.replace("-", " ")
            for pack in packs
            for goal in pack.goals
            for name in (goal.name, *goal.variants[:2])
            if ":" not in name
        ]

    def messages(self) -> Iterator[Labelled]:
        for phrasing in self._material.phrasings:
            for _ in range(_WITH_SLOTS if "{" in phrasing.template else _WITHOUT_SLOTS):
                yield self._fill(phrasing)
        for idea in self._material.ideas:
            yield self.on_some_board(idea.pitch, "research")

    def on_some_board(self, message: str, tool: str) -> Labelled:
        ideas = self._random.sample(self._material.ideas, self._random.choice((0, 0, 1, 1, 2)))
        conversation = conversation_with([self._title(idea) for idea in ideas])
        return Labelled(message, conversation, ToolCall(name=tool))

    def _fill(self, phrasing: Phrasing) -> Labelled:
        pick = self._random.choice
        named, rival, fresh = self._random.sample(self._material.ideas, 3)
        goal, other_goal = self._random.sample(self._goals, 2)
        meant = {slot: pick(values) for slot, values in self._material.slots.items()} | {
            "idea": self._title(named),
            "rival": self._title(rival),
            "pitch": fresh.pitch.rstrip("."),
            "topic": fresh.topic,
            "track": pick(self._tracks),
            "goal": goal,
            "other_goal": other_goal,
            "page": str(self._random.randint(1, pick((20, 130, 900)))),
        }
        said = meant | {
            "idea": self._mention(named, meant["idea"]),
            "rival": self._mention(rival, meant["rival"]),
        }
        message = self._roughen(phrasing.template.format_map(said))
        if "{idea}" in phrasing.template:
            conversation = conversation_with(
                self._random.sample([meant["idea"], meant["rival"]], 2)
            )
        else:
            conversation = self.on_some_board(message, phrasing.tool).conversation
        arguments = {name: _filled(value, meant) for name, value in phrasing.args.items()}
        return Labelled(message, conversation, ToolCall(name=phrasing.tool, arguments=arguments))

    def _title(self, idea: WrittenIdea) -> str:
        """A builder's own title, or the one that the board gives a pitch."""
        return idea.title if self._random.random() < 0.7 else board.title_for(idea.pitch)

    def _mention(self, idea: WrittenIdea, title: str) -> str:
        nickname = f"the {idea.nickname} {self._random.choice(('one', 'idea', 'thing', 'app'))}"
        return self._random.choice((title, nickname)) if title == idea.title else nickname

    def _roughen(self, message: str) -> str:
        """As people type and speak: no capitals, no stops, and words that mean nothing."""
        chance = self._random.random
        if chance() < 0.3:
            message = message.lower().rstrip(".?")
        if chance() < 0.15:
            message = self._random.choice(_OPENERS) + message[0].lower() + message[1:]
        if chance() < 0.1:
            message = message.rstrip(".?") + self._random.choice(_CLOSERS)
        return message


def _filled(value: JsonValue, slots: Mapping[str, str]) -> JsonValue:
    if isinstance(value, list):
        return [_filled(item, slots) for item in value]
    return int(slots["page"]) if value == "{page}" else str(value).format_map(slots)
