"""The rules. Code alone moves the world, admits a concept and decides a win."""

import re
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from app_kit.errors import AppError, TooLargeError
from app_kit.storage import Document
from first_contact.alien import Alien, Thought
from first_contact.challenges import CHALLENGES, Challenge
from first_contact.world import Action, after

MOST_CONCEPTS = 8
MOST_TURNS = 500
MOST_CHARS = 400
Words = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MOST_CHARS)
]

_NO_IDEA = "Oo has done it, but does not know why. Teach it the idea, with a name."
_TOLD = "You told it how, so that does not count. Everything is put back."
_LUCKY = "Oo did that with no idea behind it, so it does not count. Everything is put back."


class Concept(BaseModel):
    name: str
    meaning: str
    applied: int = 0


class Turn(BaseModel):
    challenge: int
    words: str
    action: Action
    reply: str
    not_understood: str
    used: str | None
    proposed: str | None
    learned: bool = False
    # What the game itself says of the turn.
    note: str = ""
    won: bool = False


class Game(Document):
    at: int = 0
    won: int = 0
    places: dict[str, str] = Field(default_factory=CHALLENGES[0].scene.beginning)
    ledger: list[Concept] = []
    proposal: Concept | None = None
    turns: list[Turn] = []

    @property
    def challenge(self) -> Challenge:
        return CHALLENGES[self.at]

    @property
    def is_over(self) -> bool:
        return self.won == len(CHALLENGES)

    def go_on(self) -> None:
        """Leaves a challenge that has been won."""
        if self.at < self.won and not self.is_over:
            self.at, self.proposal = self.won, None
            self.places = self.challenge.scene.beginning()

    async def take_turn(self, alien: Alien, words: str) -> None:
        if self.is_over or len(self.turns) >= MOST_TURNS:
            raise AppError("This encounter has ended. Begin again for another.")
        if len(words) > MOST_CHARS:
            raise TooLargeError(f"Oo can take in {MOST_CHARS} characters at a time.")
        self.go_on()
        # Newest first: where two ideas fit, a small model acts on the first that it read.
        ledger = {concept.name: concept.meaning for concept in reversed(self.ledger)}
        self._act(words, await alien.think(ledger, self.challenge.scene, self.places, words))

    def decide(self, *, confirms: bool) -> None:
        """A concept that is taught again takes the new meaning."""
        if not (proposal := self.proposal):
            raise AppError("Oo has proposed nothing.")
        known = self._concept(proposal.name)
        if confirms and not known and len(self.ledger) >= MOST_CONCEPTS:
            raise TooLargeError(f"Oo can hold {MOST_CONCEPTS} ideas. Make it forget one first.")
        if confirms and known:
            known.meaning = proposal.meaning
        elif confirms:
            self.ledger.append(proposal)
        self.proposal, self.turns[-1].learned = None, confirms
        if self.challenge.kind == "lesson":
            self._judge()

    def forget(self, name: str) -> None:
        self.ledger = [concept for concept in self.ledger if concept.name != name]

    def _concept(self, name: str) -> Concept | None:
        return next((concept for concept in self.ledger if concept.name == name), None)

    def _act(self, words: str, thought: Thought) -> None:
        deed = thought.deed
        action = self.challenge.scene.legal(self.places)[deed.action]
        before, self.places = self.places, after(action, self.places)
        # A concept is applied only by doing something.
        if used := self._concept(deed.uses) if self.places != before else None:
            used.applied += 1
        self.proposal = Concept(**dict(thought.idea)) if thought.idea else None
        self.turns.append(
            Turn(
                challenge=self.at,
                words=words,
                action=action,
                reply=deed.say,
                not_understood="" if action.moves else deed.puzzle,
                used=used and used.name,
                proposed=self.proposal and self.proposal.name,
            )
        )
        self._judge()

    def _judge(self) -> None:
        challenge, turn = self.challenge, self.turns[-1]
        thing, place = challenge.goal
        if self.won > self.at or self.places[thing] != place:
            return
        if challenge.kind == "lesson" and not self._was_taught():
            turn.note = "" if self.proposal else _NO_IDEA
        elif challenge.kind == "trial" and (why_not := self._why_unproven(turn)):
            turn.note, self.places = why_not, challenge.scene.beginning()
        else:
            turn.note, turn.won, self.won = challenge.triumph, True, self.at + 1

    def _was_taught(self) -> bool:
        """A concept counts if it has been confirmed since the last trial."""
        trials = [at for at, each in enumerate(CHALLENGES[: self.at]) if each.kind == "trial"]
        recent = (turn for turn in self.turns if turn.challenge > max(trials, default=-1))
        return any(turn.learned and self._concept(turn.proposed or "") for turn in recent)

    def _why_unproven(self, turn: Turn) -> str:
        if re.search(rf"\b{self.challenge.giveaway}s?\b", turn.words, re.IGNORECASE):
            return _TOLD
        return "" if turn.used else _LUCKY
