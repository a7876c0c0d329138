"""A small world that changes only by a closed set of actions.

Each action does a whole job. Offered "pick up" as well, a small model picks things up for ever.
"""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, ConfigDict

GROUND = "ground"
# Where each thing is: on the ground, in a container, or with a creature.
Places = Mapping[str, str]


class Action(BaseModel):
    model_config = ConfigDict(frozen=True)

    # Stored games hold all of these.
    verb: Literal["wait", "look at", "give", "put", "take back"]
    thing: str = ""
    to: str = ""

    @property
    def moves(self) -> bool:
        return self.verb not in ("wait", "look at")

    @property
    def words(self) -> str:
        where = f"{'to' if self.verb == 'give' else 'in'} {self.to}" if self.to else ""
        return " ".join(filter(None, (self.verb, self.thing, where)))

    @property
    def told(self) -> str:
        """Returns it as Oo tells it afterwards."""
        return {
            "give": f"I gave the {self.thing} to {self.to}.",
            "put": f"I put the {self.thing} in the {self.to}.",
            "take back": f"I took the {self.thing} back.",
        }.get(self.verb, "")


WAIT = Action(verb="wait")


class Scene(BaseModel):
    model_config = ConfigDict(frozen=True)

    things: tuple[str, ...]
    containers: tuple[str, ...] = ()
    # Creatures that take what they are given, and those that only watch.
    friends: tuple[str, ...] = ()
    watchers: tuple[str, ...] = ()
    # What anyone there can see. It never says what should be done.
    sight: str = ""
    # The kinds of idea that bear on it, as `examples/reach` labels them.
    calls_for: tuple[str, ...] = ()

    @property
    def cast(self) -> tuple[str, ...]:
        return (*self.things, *self.containers, *self.friends, *self.watchers)

    def beginning(self) -> dict[str, str]:
        return dict.fromkeys(self.things, GROUND)

    def legal(self, places: Places) -> dict[str, Action]:
        """Returns the actions that can be taken now, by their words.

        One that is already done stays, or a model that is told it twice must undo it.
        """
        actions = list[Action]()
        for thing, place in places.items():
            actions += [Action(verb="take back", thing=thing)] if place != GROUND else []
            actions += (Action(verb="give", thing=thing, to=to) for to in self.friends)
            actions += (Action(verb="put", thing=thing, to=to) for to in self.containers)
        return {action.words: action for action in actions}

    def describe(self, places: Places) -> str:
        def placed(thing: str, place: str) -> str:
            where = f" ({'with' if place in self.friends else 'in'} {place})"
            return thing if place == GROUND else thing + where

        here = [*(placed(*each) for each in places.items()), *self.containers]
        return f"{self.sight} Here: {', '.join(here)}.".strip()


def after(action: Action, places: Places) -> dict[str, str]:
    moved = {action.thing: action.to or GROUND} if action.moves else {}
    return {**places, **moved}
