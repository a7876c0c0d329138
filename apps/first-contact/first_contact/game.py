"""The rules. Code alone moves the world, admits a concept and decides a win."""

from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from app_kit.errors import AppError, TooLargeError
from app_kit.storage import Document
from first_contact.alien import Alien, Moment, Thought
from first_contact.challenges import CHALLENGES, Challenge
from first_contact.hearing import refers
from first_contact.world import Action, after

MOST_CONCEPTS = 8
MOST_TURNS = 500
MOST_CHARS = 400
Words = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MOST_CHARS)
]

_NO_IDEA = "Oo has done it, but does not know why. Teach it the idea, with a name."
_TOLD = "That all but names the {}, which would prove nothing. So the scene has changed."
_TOLD_BEFORE = "Your idea all but names the {}, which proves nothing. So the scene has changed."
_LEARNED = "Oo has learned “{}”. Now get it to act."
_REFUSED = "Oo has let that go. If you were teaching it, give the name and the meaning again."
_NO_USE = "Oo had the idea, but that has not ended the trouble. Tell it what is still wrong."
_TURNS_A_HINT = 2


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
    why_it_waited: str = ""
    was_an_order: bool = False
    # What the game itself says of the turn.
    note: str = ""
    won: bool = False


class Game(Document):
    at: int = 0
    won: int = 0
    places: dict[str, str] = Field(default_factory=CHALLENGES[0][0].scene.beginning)
    ledger: list[Concept] = []
    proposal: Concept | None = None
    turns: list[Turn] = []
    # How often this trial has been given away.
    spoilt: int = 0
    forgotten: Concept | None = None

    @property
    def challenge(self) -> Challenge:
        versions = CHALLENGES[self.at]
        return versions[self.spoilt % len(versions)]

    @property
    def tries(self) -> list[Turn]:
        return [turn for turn in self.turns if turn.challenge == self.at]

    @property
    def hints(self) -> tuple[str, ...]:
        return self.challenge.hints[: 1 + len(self.tries) // _TURNS_A_HINT]

    @property
    def is_over(self) -> bool:
        return self.won == len(CHALLENGES)

    def go_on(self) -> None:
        """Leaves a challenge that has been won."""
        if self.at < self.won and not self.is_over:
            self.at, self.spoilt = self.won, 0
            self.places = self.challenge.scene.beginning()

    async def take_turn(self, alien: Alien, words: str) -> None:
        if self.is_over or len(self.turns) >= MOST_TURNS:
            raise AppError("This encounter has ended. Keep its record, or restart for another.")
        if len(words) > MOST_CHARS:
            raise TooLargeError(f"Oo can take in {MOST_CHARS} characters at a time.")
        heard = await alien.ears.hear(words)
        if self.proposal and heard.kind in ("yes", "no"):
            return self.decide(confirms=heard.kind == "yes")
        self.go_on()
        challenge, last = self.challenge, self.tries[-1:]
        moment = Moment(
            # Of two ideas that fit equally, the newer is credited.
            {concept.name: concept.meaning for concept in reversed(self.ledger)},
            challenge.scene,
            self.places,
            words,
            heard,
            earlier=next((t.words for t in last if not (t.learned or t.was_an_order)), ""),
            puzzle=next((turn.not_understood for turn in last), ""),
            is_literal=challenge.kind == "trial",
        )
        thought = await alien.think(moment)
        self._act(words, thought)
        self.turns[-1].was_an_order = heard.kind == "order"
        if challenge.answer and moment.names(challenge.answer):
            return self._spoil(_TOLD)
        if challenge.answer and thought.used:
            meaning = moment.ledger[thought.used]
            if refers(challenge.answer, meaning, await alien.ears.points_to(meaning)):
                return self._spoil(_TOLD_BEFORE)
        return self._judge()

    def decide(self, *, confirms: bool, shown: Concept | None = None) -> None:
        """A concept that is taught again takes the new meaning. `shown` is what the player saw."""
        if not (proposal := self.proposal):
            raise AppError("Oo has proposed nothing.")
        if shown and shown != proposal:
            raise AppError("Oo has proposed something else since then.")
        known = self._concept(proposal.name)
        if confirms and known:
            known.meaning = proposal.meaning
        elif confirms:
            self._require_room()
            self.ledger.append(proposal)
        proposing = next(turn for turn in reversed(self.turns) if turn.proposed)
        self.proposal, proposing.learned = None, confirms
        if self.tries and self.won == self.at:
            self.turns[-1].note = _LEARNED.format(proposal.name) if confirms else _REFUSED
            if confirms and self.challenge.kind == "lesson":
                self._judge()

    def forget(self, name: str) -> None:
        if concept := self._concept(name):
            self.ledger.remove(concept)
            self.forgotten = concept

    def remember(self) -> None:
        if not (concept := self.forgotten) or self._concept(concept.name):
            raise AppError("Oo has nothing to get back.")
        self._require_room()
        self.ledger.append(concept)
        self.forgotten = None

    def _require_room(self) -> None:
        if len(self.ledger) >= MOST_CONCEPTS:
            raise TooLargeError(f"Oo can hold {MOST_CONCEPTS} ideas. Make it forget one first.")

    def _concept(self, name: str) -> Concept | None:
        return next((concept for concept in self.ledger if concept.name == name), None)

    def _act(self, words: str, thought: Thought) -> None:
        self.places = after(thought.action, self.places)
        if used := self._concept(thought.used or ""):
            used.applied += 1
        # A proposal stands until it is decided, or another takes its place.
        self.proposal = Concept(**dict(thought.idea)) if thought.idea else self.proposal
        self.turns.append(
            Turn(
                challenge=self.at,
                words=words,
                action=thought.action,
                reply=thought.reply,
                not_understood=thought.puzzle,
                used=thought.used,
                proposed=thought.idea and thought.idea.name,
                why_it_waited=thought.why_it_waited,
            )
        )

    def _spoil(self, why: str) -> None:
        self.turns[-1].note = why.format(self.challenge.answer)
        self.spoilt += 1
        self.places = self.challenge.scene.beginning()

    def _judge(self) -> None:
        challenge, turn = self.challenge, self.turns[-1]
        (thing, place), triumph, answer = challenge.goal, challenge.triumph, challenge.answer
        if self.won > self.at:
            return
        if self.places[thing] != place:
            turn.note = _NO_USE if turn.used else turn.note
            return
        if challenge.kind == "lesson" and not self._was_taught():
            turn.note = "" if self.proposal else _NO_IDEA
            return
        if challenge.kind == "trial":
            if not turn.used:
                self._spoil(_TOLD)
                return
            # Oo chooses from the scene alone, so this holds even if a hint went unnoticed.
            has_erred = any(each.note == _NO_USE for each in self.tries[:-1])
            how = "after a wrong guess tried" if has_erred else "chose"
            triumph += f" Oo took your idea “{turn.used}” to cover this, and {how} the {answer}."
        turn.note, turn.won, self.won = triumph, True, self.at + 1

    def _was_taught(self) -> bool:
        """A concept counts if it has been confirmed since the last trial."""
        trials = [at for at, each in enumerate(CHALLENGES[: self.at]) if each[0].kind == "trial"]
        recent = (turn for turn in self.turns if turn.challenge > max(trials, default=-1))
        return any(turn.learned and self._concept(turn.proposed or "") for turn in recent)
