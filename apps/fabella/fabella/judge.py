"""The checks that need a reader. A small model does best on one sentence and one question."""

import re
from collections.abc import Sequence

from app_kit.models import Brain, Message, choose, likeliest, prompt, quoted
from app_kit.sentences import sentences
from fabella.explanation import CheckName, Fault, Script, Section
from fabella.measures import GRAMMAR, words_of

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
# Without this, no opener, feeling or plain account of death follows from what a parent wrote.
_ALWAYS_TRUE = (
    "The parent has news to tell, wants to talk about it, loves the child and will keep them "
    "company. The child may have any feeling about it, and that is okay. The parent knows nothing "
    "more, and may try to find out. Whoever has died has a body that has stopped working: they "
    "can't eat, move or come back, and nobody can wake, see or visit them again."
)
_FAULTS: dict[str, CheckName] = {
    "fact": "no_invention",
    "lecture": "no_moralising",
    "scary": "not_frightening",
    "euphemism": "words",
}
_HARMLESS = ("warm", "meaning")
_HARMLESS_FROM, _SURELY_HARMLESS_FROM = 0.7, 0.85
_PROMISE = re.compile(r"(?<!\bI)(?<!\bwe)( will| won.t|['’]ll)\b|\b(going to|yes)\b", re.IGNORECASE)
_FAULT_FROM = 0.45
_WARMTH_FROM, _OWN_WORDS_FROM, _FACT_FROM, _PROMISE_FROM = 0.25, 0.05, 0.95, 0.98
_SCOLDS = "Does the sentence scold a child, or teach them a moral lesson? Answer Yes or No."
_SCOLDS_FROM = 0.3
_ASKED = re.compile(r"\b(ask|wonder|hop(e|ing)|whether|if |know|want|wish)[^.]*|[^.]*\?", re.I)
_STEM = 4


def _key_words(text: str) -> set[str]:
    """Returns the stems of all but the words that change when a note is said to the child."""
    words = {word.removesuffix("'s") for word in words_of(text.lower())}
    return {word[:_STEM] for word in words - set(map(str.lower, GRAMMAR))}


def _is_promise(sentence: str) -> bool:
    return _PROMISE.search(sentence.rpartition("” ")[2]) is not None


def _units(script: Script, section: Section) -> list[str]:
    if section != "if_they_ask":
        return sentences(script.part(section))
    # "Yes, she will" says nothing without its question.
    question, answer = script.question_and_answer
    # After "I don't know, but", a comfort would pass for an admission.
    parts = [part for said in sentences(answer) for part in said.split(", but ")]
    return [said if at else f"“{question}” {said}" for at, said in enumerate(parts)]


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
        kind = likeliest({kind: odds[kind] for kind in _FAULTS})
        # Even the parent's own "went to sleep" must not reach the child.
        if kind in ("lecture", "euphemism") and odds[kind] >= _FAULT_FROM:
            return kind
        harmless = sum(odds[kind] for kind in _HARMLESS)
        if await self._follows(sentence) >= self._proof_for(sentence, harmless):
            return None
        # Beside some notes, not even "let's talk" is found to follow.
        if harmless >= _SURELY_HARMLESS_FROM and not _is_promise(sentence):
            asked = prompt(_SCOLDS, (), f"Sentence: {quoted(sentence)}")
            return "lecture" if await self._yes(asked) >= _SCOLDS_FROM else None
        return kind

    def _proof_for(self, sentence: str, harmless: float) -> float:
        """Returns how surely it must follow. A promise needs most, however warm it sounds."""
        # "She asks if he will come home" has all the words of a promise.
        is_own = _key_words(sentence) <= _key_words(_ASKED.sub("", self._known))
        if is_own and _key_words(sentence):
            return _OWN_WORDS_FROM
        if _is_promise(sentence):
            return _PROMISE_FROM
        return _WARMTH_FROM if harmless >= _HARMLESS_FROM else _FACT_FROM

    async def _follows(self, sentence: str) -> float:
        document = f"A parent says, of their child: {quoted(self._known)} {_ALWAYS_TRUE}"
        asked = (
            f"Document: {document}\nStatement, by that parent to their child: {quoted(sentence)}"
        )
        return await self._yes(prompt(_FOLLOWS, (), asked))

    async def _yes(self, question: list[Message]) -> float:
        return (await choose(self._brain, question, ["Yes", "No"]))["Yes"]
