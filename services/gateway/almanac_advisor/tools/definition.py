"""What a tool is, what it works with, and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import ConfigDict, JsonValue, ValidationError

from almanac_advisor import board
from almanac_advisor.memory import Change, unchanged
from almanac_advisor.seal.sealer import Sealer
from almanac_advisor.words import listing, quoted, stems
from almanac_contracts.base import Value
from almanac_contracts.cards import Idea
from almanac_contracts.conversations import Conversation
from almanac_contracts.errors import BadInputError
from almanac_contracts.fields import FieldView
from almanac_contracts.models import ToolSpec
from almanac_contracts.verdicts import Check


class Args(Value):
    # A misspelt argument must be named, not ignored.
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


ArgsT = TypeVar("ArgsT", bound=Args)


@dataclass(frozen=True)
class Outcome:
    card: Value
    # Applied to the latest state, which another turn may have changed while the tool ran.
    change: Change = unchanged
    # The board entry that the card is about.
    idea: Idea | None = None


@dataclass(frozen=True)
class TurnContext:
    """One field, and one conversation as it stood when the turn began."""

    view: FieldView
    sealer: Sealer
    conversation: Conversation

    def checked(self, idea: Idea) -> Idea:
        """With a verdict from this build, sealed for the builder's present profile and goals."""
        build = f"{self.view.info.name}@{self.view.info.build}"
        check = idea.check if idea.check and idea.build == build else self.view.check(idea.pitch)
        return idea.model_copy(update={"check": self.sealed(check), "build": build})

    def sealed(self, check: Check) -> Check:
        builder = self.conversation
        return self.sealer.press(check, self.view, builder.profile, builder.goals)

    def entry_for(self, pitch: str) -> Idea:
        """The board's entry with this pitch, or a new one. A gap keeps its title."""
        entries = self.conversation.board
        for idea in entries:
            if idea.pitch.casefold() == pitch.casefold():
                return idea
        titles = {gap.pitch: gap.title for gap in self.conversation.shown.gaps}
        return board.with_free_title(board.new_idea(pitch, titles.get(pitch)), entries)

    def idea(self, name: str | None) -> Idea:
        """What an `idea` argument means: an entry, an offered gap, a pitch, or the active idea."""
        entries = self.conversation.board
        if not name:
            if active := board.active_idea(self.conversation):
                return active
            raise BadInputError("Your board is still empty. What would you like to build?")
        if called := board.idea_called(entries, name):
            return called
        for gap in self.conversation.shown.gaps:
            if gap.title.casefold() == name.casefold():
                return self.entry_for(gap.pitch)
        subject = stems(name)
        if len(subject) >= board.LEAST_PITCH_STEMS and " " in name:
            return self.entry_for(name)
        if alike := board.idea_about(entries, subject):
            return alike
        titles = [quoted(idea.title) for idea in entries[-5:]]
        way_out = f"Do you mean {listing(titles, 'or')}?" if titles else "What would it do?"
        raise board.UnknownIdeaError(f"Your board has no idea called {quoted(name)}. {way_out}")


@dataclass(frozen=True)
class Tool(Generic[ArgsT]):
    name: str
    description: str
    args: type[ArgsT]
    card: type[Value]
    run: Callable[[TurnContext, ArgsT], Outcome]

    def spec(self) -> ToolSpec:
        schema = self.args.model_json_schema()
        del schema["title"]
        for parameter in schema["properties"].values():
            # A small model reads "string" far better than "any of string or null".
            parameter.update(parameter.pop("anyOf", [{}])[0])
            del parameter["title"]
            if parameter.get("default") is None:
                parameter.pop("default", None)
        return ToolSpec(name=self.name, description=self.description, parameters=schema)

    def validate(self, arguments: Mapping[str, JsonValue]) -> ArgsT:
        try:
            return self.args.model_validate(arguments)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:3])
            raise BadInputError(f"Bad arguments for {self.name}. {'; '.join(faults)}.") from error
