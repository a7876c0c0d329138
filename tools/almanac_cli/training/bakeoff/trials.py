"""One contender over the cases: one try at each message and each question, with no retries."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from threading import Event

from almanac_advisor.replies.brief import Cue
from almanac_advisor.replies.facts import FactCheck
from almanac_advisor.replies.sentences import split_sentences
from almanac_advisor.replies.speaker import answer_request
from almanac_advisor.routing.arguments import action_for
from almanac_advisor.routing.classifier import Classifier
from almanac_advisor.routing.intents import Wish
from almanac_advisor.routing.router import Router
from almanac_advisor.routing.understanding import checked, read_wishes, understanding_request
from almanac_advisor.tools.definition import finished
from almanac_cli.training.bakeoff.cases import Cases, Verdict
from almanac_cli.training.messages import NO_TOOL, Labelled
from almanac_contracts.base import Value
from almanac_contracts.models import Brain, BrainRequest, TextDelta, ToolCall

Advance = Callable[[int, int], None]
# The cascade asks a brain only about messages of which the classifier is least sure.
_HARD_SHARE = 0.2


class Attempt(Value):
    message: str
    wanted: ToolCall
    called: ToolCall | None
    verdict: Verdict
    classifier_confidence: float
    seconds: float

    @property
    def right_tool(self) -> bool:
        return self.verdict in ("right", "wrong arguments")


class Speech(Value):
    evidence: tuple[str, ...]
    reply: str
    objections: list[str | None]
    seconds: float


class Result(Value):
    """Shares run from 0 to 1, and are missing where there was nothing to judge."""

    contender: str
    temperature: float | None
    valid_calls: float | None
    right_tool: float | None
    right_tool_when_hard: float | None
    right_arguments: float | None
    grounded_sentences: float | None
    seconds_a_call: float | None
    seconds_a_reply: float | None
    attempts: list[Attempt]
    speeches: list[Speech]


@dataclass(frozen=True)
class Judges:
    cases: Cases
    classifier: Classifier

    def classifier_trial(self, advance: Advance) -> Result:
        """With the rules before it, and the code after it that fills in arguments."""
        router = Router(self.classifier)

        def answer(labelled: Labelled) -> ToolCall:
            route = finished(router.route(labelled.message, self.cases.context_for(labelled)))
            return self._call(() if route.rung == "asked" else route.wishes, labelled)

        return _result("classifier", None, self._attempts(answer, advance), [])

    def brain_trial(
        self, name: str, brain: Brain, temperature: float, constrained: bool, advance: Advance
    ) -> Result:
        def written(request: BrainRequest) -> str:
            sampling = {
                "temperature": temperature,
                "seed": len(request.messages[-1].content),
                "json_schema": request.json_schema if constrained else None,
            }
            outputs = brain.stream(request.model_copy(update=sampling), Event())
            return "".join(each.text for each in outputs if isinstance(each, TextDelta))

        def answer(labelled: Labelled) -> ToolCall | None:
            message, conversation = labelled.message, labelled.conversation
            guess = Router(self.classifier).guess(message, self.cases.context_for(labelled))
            request = understanding_request(message, conversation, guess.likely)
            wishes = checked(read_wishes([written(request)], several=False), message, conversation)
            return self._call(wishes, labelled) if wishes else None

        def speak(cue: Cue) -> Speech:
            started = time.perf_counter()
            reply = written(answer_request(cue))
            objections = [*map(FactCheck(cue).objection, split_sentences([reply]))]
            return Speech(
                evidence=cue.evidence,
                reply=reply,
                objections=objections or ["says nothing"],
                seconds=time.perf_counter() - started,
            )

        attempts = self._attempts(answer, advance)
        return _result(name, temperature, attempts, [speak(each) for each in self.cases.cues])

    def _call(self, wishes: Sequence[Wish], labelled: Labelled) -> ToolCall:
        action = action_for(wishes[0], self.cases.context_for(labelled)) if wishes else None
        return (
            ToolCall(name=action.tool, arguments=action.args) if action else ToolCall(name=NO_TOOL)
        )

    def _attempts(
        self, answer: Callable[[Labelled], ToolCall | None], advance: Advance
    ) -> list[Attempt]:
        attempts: list[Attempt] = []
        for labelled in self.cases.messages:
            started = time.perf_counter()
            called = answer(labelled)
            seconds = time.perf_counter() - started
            attempts.append(
                Attempt(
                    message=labelled.message,
                    wanted=labelled.call,
                    called=called,
                    verdict=self.cases.judge(called, labelled),
                    classifier_confidence=self.classifier.guess(labelled.message).confidence,
                    seconds=seconds,
                )
            )
            advance(len(attempts), len(self.cases.messages))
        return attempts


def _result(
    name: str, temperature: float | None, attempts: list[Attempt], speeches: list[Speech]
) -> Result:
    by_confidence = sorted(attempts, key=lambda attempt: attempt.classifier_confidence)
    hard = by_confidence[: round(_HARD_SHARE * len(attempts))]
    with_arguments = [each for each in attempts if each.right_tool and each.wanted.arguments]
    return Result(
        contender=name,
        temperature=temperature,
        valid_calls=_share([attempt.verdict != "invalid" for attempt in attempts]),
        right_tool=_share([attempt.right_tool for attempt in attempts]),
        right_tool_when_hard=_share([attempt.right_tool for attempt in hard]),
        right_arguments=_share([attempt.verdict == "right" for attempt in with_arguments]),
        grounded_sentences=_share([not each for speech in speeches for each in speech.objections]),
        seconds_a_call=median(attempt.seconds for attempt in attempts) if attempts else None,
        seconds_a_reply=median(speech.seconds for speech in speeches) if speeches else None,
        attempts=attempts,
        speeches=speeches,
    )


def _share(passes: Sequence[bool]) -> float | None:
    return fmean(passes) if passes else None
