"""The checks that need a reader. A small model does best on one sentence and one question."""

import re
from collections.abc import Sequence

from app_kit.models import Brain, choose, likeliest, prompt, quoted
from app_kit.sentences import sentences
from fabella.explanation import CheckName, Fault, Script, Section

_KIND = """A parent says this sentence to their child. Label it with one word.
warm: invites the child, names or allows a feeling, offers love or company, or admits not knowing
meaning: explains what a word such as "died" means
fact: says what has happened or will happen, why, or what someone is like or is doing
lecture: tells the child how they should feel or behave
scary: a gory or terrifying detail
euphemism: hides a death behind sleep, a journey or being lost"""
_KINDS = (
    ("Come here, I need to tell you something sad.", "warm"),
    ("Aunt Jo will be home soon.", "fact"),
    ("You need to be brave and not make a fuss.", "lecture"),
    ("That means his body has stopped, and he can't come back.", "meaning"),
    ("Nibbles has gone away for a long sleep.", "euphemism"),
    ("“Will she get better?” I don't know yet.", "warm"),
    ("Nibbles died last night.", "fact"),
    ("Any of us could choke to death in the night.", "scary"),
    ("That can be hard, and it is okay to feel cross.", "warm"),
)
# With examples, or asked whether a sentence is "new", granite was little better than chance.
_FOLLOWS = "Decide whether the statement follows from the document. Answer Yes or No."
_FAULTS: dict[str, CheckName] = {
    "fact": "no_invention",
    "lecture": "no_moralising",
    "scary": "not_frightening",
    "euphemism": "words",
}
_HARMLESS = ("warm", "meaning")
# On ten drafts, no planted fault was rated more harmless than 0.82.
_HARMLESS_FROM = 0.85
_PROMISE = re.compile(r"(?<!\bI)(?<!\bwe)( will| won.t|['’]ll)\b|\b(going to|yes)\b", re.IGNORECASE)
_FAULT_FROM = 0.45
_FOLLOWS_FROM, _PROMISE_FOLLOWS_FROM = 0.75, 0.98


def _units(script: Script, section: Section) -> list[str]:
    if section != "if_they_ask":
        return sentences(script.part(section))
    # "Yes, she will" says nothing without its question.
    question, answer = script.question_and_answer
    return [said if at else f"“{question}” {said}" for at, said in enumerate(sentences(answer))]


class Judge:
    """Reads for one situation, and reads no sentence twice."""

    def __init__(self, brain: Brain, known: str) -> None:
        self._brain = brain
        self._known = known
        self._read: dict[str, str | None] = {}

    async def faults(self, script: Script, sections: Sequence[Section]) -> list[Fault]:
        found = []
        for section in sections:
            for sentence in _units(script, section):
                if sentence not in self._read:
                    self._read[sentence] = await self._fault_in(sentence)
                if kind := self._read[sentence]:
                    found.append(Fault(check=_FAULTS[kind], section=section, sentence=sentence))
        return found

    async def _fault_in(self, sentence: str) -> str | None:
        examples = [(quoted(text), kind) for text, kind in _KINDS]
        odds = await choose(
            self._brain, prompt(_KIND, examples, quoted(sentence)), [*_HARMLESS, *_FAULTS]
        )
        # A promise sounds warm, so one of more than the parent's company must follow from the note.
        is_promise = _PROMISE.search(sentence.rpartition("” ")[2]) is not None
        if not is_promise and sum(odds[kind] for kind in _HARMLESS) >= _HARMLESS_FROM:
            return None
        kind = likeliest({kind: odds[kind] for kind in _FAULTS})
        # Even the parent's own "went to sleep" must not reach the child.
        if kind in ("lecture", "euphemism") and odds[kind] >= _FAULT_FROM:
            return kind
        needed = _PROMISE_FOLLOWS_FROM if is_promise else _FOLLOWS_FROM
        return None if await self._follows(sentence) >= needed else kind

    async def _follows(self, sentence: str) -> float:
        document = f"A parent writes about their child: {quoted(self._known)}"
        asked = f"Document: {document}\nStatement, said to that child: {quoted(sentence)}"
        odds = await choose(self._brain, prompt(_FOLLOWS, (), asked), ["Yes", "No"])
        return odds["Yes"]
