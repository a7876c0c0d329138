"""From a parent's words to a script that has passed every check."""

import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from app_kit.errors import BadReplyError
from app_kit.models import Brain
from app_kit.progress import report
from app_kit.sentences import sentences
from fabella import drafter
from fabella.danger import POINTER, needs_help
from fabella.explanation import SECTIONS, Check, Child, Explanation, Fault, Request, Script, Section
from fabella.judge import Judge
from fabella.measures import measured_faults

_ALL_PASSED = (
    Check(name="sections", label="Every section is there", passed=True, by="code"),
    Check(name="length", label="Short enough to say aloud", passed=True, by="code"),
    Check(name="words", label="Plain words for this age", passed=True, by="code and judge"),
    Check(name="no_moralising", label="No moralising", passed=True, by="judge"),
    Check(name="not_frightening", label="Nothing needlessly frightening", passed=True, by="judge"),
    Check(
        name="no_invention", label="No invented facts or promises", passed=True, by="code and judge"
    ),
)
_ANY_FEELING = "It is okay to have big feelings about this."
_NOT_KNOWN = "I don't know yet. I will tell you when I do."
_STOCK = Script(
    opener="I have something to tell you.",
    body=f"[Say what has happened, in one short, true sentence.] {_ANY_FEELING}",
    closer="I love you, and you can ask me anything.",
    if_they_ask="“What happens now?” I don't know everything yet. I am here with you.",
)


@dataclass(frozen=True)
class Fabella:
    drafter: Brain
    judge: Brain

    async def explain(self, request: Request, *, anew: bool = False) -> Explanation:
        report("Reading what you wrote")
        # A follow-up to a situation that needs help gets no script either.
        if any(turn.explanation.help for turn in request.earlier):
            return POINTER
        if await needs_help(self.judge, request.said):
            return POINTER
        with suppress(BadReplyError):
            if explanation := await self._written(request, anew):
                return explanation
        return fallback(request.child)

    async def warm_up(self) -> None:
        request = Request(said="We are moving house.", child=Child(age=6))
        await needs_help(self.judge, request.said)
        await self.drafter.write(drafter.messages_for(request), max_tokens=1)
        await Judge(self.judge, request.said).faults(_STOCK, ["closer"])

    async def _written(self, request: Request, anew: bool) -> Explanation | None:
        judge = Judge(self.judge, request.known)
        report("Finding the words")
        script = await drafter.draft(self.drafter, request, anew=anew)
        report("Checking each sentence")
        if not (faults := await faults_of(script, request, judge)):
            return _passed(script, "draft", request.child)
        report("Mending what the checks found")
        script = await self._revised(script, faults, request, judge)
        is_sound = script.body and not await faults_of(script, request, judge, "body")
        return _passed(script, "revised", request.child) if is_sound else None

    async def _revised(
        self, script: Script, faults: list[Fault], request: Request, judge: Judge
    ) -> Script:
        """Strikes what is faulty. If that is the body's first sentence, the news is told anew."""
        # The sections around the body need hold no fact, so stock lines can take their place.
        changes = {str(fault.section): _STOCK.part(fault.section) for fault in faults}
        question, _ = script.question_and_answer
        honest = script.model_copy(update={"if_they_ask": f"“{question}” {_NOT_KNOWN}"})
        # A parent may well know why, but can always say that they do not know what will happen.
        if "if_they_ask" in changes and question.startswith(("Will ", "When ")):
            measured = (fault.section for fault in measured_faults(honest, request))
            changes |= {} if "if_they_ask" in measured else {"if_they_ask": honest.if_they_ask}
        faulty, said = {fault.sentence for fault in faults}, sentences(script.body)
        kept = [sentence for sentence in said if sentence not in faulty]
        if (
            not said
            or said[0] in faulty
            or any(f.section == "body" and not f.sentence for f in faults)
        ):
            news = script.model_copy(
                update={"body": await drafter.plain_news(self.drafter, request)}
            )
            faulty = {fault.sentence for fault in await faults_of(news, request, judge, "body")}
            kept = list(takewhile(lambda sentence: sentence not in faulty, sentences(news.body)))
            kept += [_ANY_FEELING] if kept else []
        elif len(kept) == 1:
            kept.append(_ANY_FEELING)
        return script.model_copy(update=changes | {"body": " ".join(kept)})


async def faults_of(
    script: Script, request: Request, judge: Judge, only: Section | None = None
) -> list[Fault]:
    sections = [only] if only else SECTIONS
    found = [*measured_faults(script, request), *await judge.faults(script, sections)]
    return [
        fault for fault in found if fault.section in sections and fault.sentence != _ANY_FEELING
    ]


def _addressed(script: Script, child: Child) -> dict[str, str]:
    """The child's name is added here, so that no model is told it or makes one up."""
    opener = script.opener
    if child.name and child.name not in opener:
        start = opener[0] if re.match(r"I\b", opener) else opener[0].lower()
        opener = f"{child.name}, {start}{opener[1:]}"
    return dict(script) | {"opener": opener}


def _passed(script: Script, source: Literal["draft", "revised"], child: Child) -> Explanation:
    return Explanation(**_addressed(script, child), source=source, checks=_ALL_PASSED)


def fallback(child: Child) -> Explanation:
    """An outline that states no fact. It was never a draft, so it claims no check."""
    return Explanation(**_addressed(_STOCK, child), source="fallback", checks=())
