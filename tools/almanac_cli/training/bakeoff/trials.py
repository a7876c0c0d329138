"""One contender over the cases: one try at each message and each card, with no retries."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from threading import Event

from almanac_advisor.prompts import NO_TOOL, routing_request, voice_request
from almanac_advisor.replies.brief import Brief
from almanac_advisor.routing.classifier import Classifier
from almanac_advisor.routing.router import Router
from almanac_cli.training.bakeoff.cases import Cases, Verdict
from almanac_cli.training.dataset import objections
from almanac_cli.training.messages import Labelled
from almanac_contracts.base import Value
from almanac_contracts.models import Brain, BrainOutput, BrainRequest, TextDelta, ToolCall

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
    occasion: str
    idea: str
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
            action = router.route(labelled.message, self.cases.context_for(labelled)).action
            if action is None:
                return ToolCall(name=NO_TOOL.name)
            return ToolCall(name=action.tool, arguments=action.args)

        return _result("classifier", None, self._attempts(answer, advance), [])

    def brain_trial(
        self, name: str, brain: Brain, temperature: float, constrained: bool, advance: Advance
    ) -> Result:
        tuned, count = brain.is_tuned(), brain.count_tokens

        def outputs(request: BrainRequest) -> list[BrainOutput]:
            sampling = {
                "temperature": temperature,
                "seed": len(request.messages[-1].content),
                "require_tool": request.require_tool and constrained,
            }
            return list(brain.stream(request.model_copy(update=sampling), Event()))

        def answer(labelled: Labelled) -> ToolCall | None:
            request = routing_request(
                labelled.message, labelled.conversation, tuned=tuned, count_tokens=count
            )
            return next((each for each in outputs(request) if isinstance(each, ToolCall)), None)

        def speak(brief: Brief) -> Speech:
            cue, conversation = brief.cue, self.cases.context.conversation
            assert cue, "The cases hold only briefs that have a cue"
            started = time.perf_counter()
            said = outputs(voice_request(cue, conversation, tuned=tuned, count_tokens=count))
            reply = "".join(each.text for each in said if isinstance(each, TextDelta))
            return Speech(
                occasion=cue.occasion,
                idea=cue.idea,
                reply=reply,
                objections=objections(cue, reply, brief.lead) or ["says nothing"],
                seconds=time.perf_counter() - started,
            )

        attempts = self._attempts(answer, advance)
        return _result(name, temperature, attempts, [speak(each) for each in self.cases.briefs])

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
