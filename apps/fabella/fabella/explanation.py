"""What a parent asks, and what they are given."""

import re
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

Tone = Literal["gentle", "matter-of-fact", "playful"]
Section = Literal["opener", "body", "closer", "if_they_ask"]
CheckName = Literal[
    "sections", "length", "words", "no_moralising", "not_frightening", "no_invention"
]
Said = Annotated[str, StringConstraints(strip_whitespace=True, min_length=3, max_length=1_000)]

SECTIONS: tuple[Section, ...] = ("opener", "body", "closer", "if_they_ask")
_KIN = {
    "father|dad": "grandfather",
    "mother|mum|mom": "grandmother",
    "brother": "uncle",
    "sister": "aunt",
}
_THE_CHILD = re.compile(r"^s?he(?= )(?![^.]*\b(died|dead|passed)\b)", re.IGNORECASE)


def _with_kin_named(said: str) -> str:
    """Told of "my father", a small model tells the child about "your dad"."""
    for own, childs in _KIN.items():
        said = re.sub(rf"\bmy ({own})(-in-law)?\b", f"the child's {childs}", said, flags=re.I)
    return said


class Child(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True)

    age: int = Field(ge=2, le=17)
    name: str = Field("", max_length=40)
    tone: Tone = "gentle"


class Script(BaseModel):
    opener: str
    body: str
    closer: str
    if_they_ask: str

    def part(self, section: Section) -> str:
        return str(getattr(self, section))

    @property
    def question_and_answer(self) -> tuple[str, str]:
        question, _, answer = self.if_they_ask.partition("” ")
        return question.removeprefix("“"), answer


class Check(BaseModel):
    name: CheckName
    label: str
    passed: bool
    by: Literal["code", "judge", "code and judge"]


class Explanation(Script):
    source: Literal["draft", "revised", "fallback"]
    checks: tuple[Check, ...]
    help: bool = Field(False, description="It points the parent to real help, and is no script.")


class Turn(BaseModel):
    said: Said
    explanation: Explanation


class Request(BaseModel):
    said: Said
    child: Child
    earlier: tuple[Turn, ...] = ()

    @property
    def notes(self) -> list[str]:
        """What the parent has said in each turn, with people named from the child's side."""
        first, *later = map(_with_kin_named, [*(turn.said for turn in self.earlier), self.said])
        return [_THE_CHILD.sub("The child", first), *later]

    @property
    def known(self) -> str:
        """All that the parent has said, which is all that may be stated as fact."""
        return " ".join(self.notes)

    @property
    def words_for_the_child(self) -> set[str]:
        """The "he" or "she" of a first note, who must be called "you"."""
        found = None if self.earlier else _THE_CHILD.match(self.said)
        return {found[0].lower(), found[0].capitalize()} if found else set()


class Fault(BaseModel):
    check: CheckName
    section: Section
    # The sentence at fault, unless it is the whole section.
    sentence: str = ""
