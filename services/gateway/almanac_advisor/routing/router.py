"""The cascade: a rule, the classifier, the brain and its ladder, and last a question back."""

from contextlib import closing
from dataclasses import dataclass, replace

from almanac_advisor.prompts import NO_TOOL, routing_request
from almanac_advisor.routing.arguments import action_for
from almanac_advisor.routing.classifier import Classifier, Guess
from almanac_advisor.routing.intents import Intent
from almanac_advisor.routing.references import without_titles
from almanac_advisor.routing.rules import by_rule
from almanac_advisor.tools import tool_named
from almanac_advisor.tools.definition import TurnContext
from almanac_advisor.watchdog import Watchdog, excuse
from almanac_advisor.words import words
from almanac_contracts.conversations import RoutedBy, Rung
from almanac_contracts.errors import AlmanacError, BadInputError
from almanac_contracts.events import Action
from almanac_contracts.models import ToolCall

# Under these confidences the brain is asked, where there is one that routes well. A tuned one is
# right more often than the classifier up to about 0.9 (docs/figures.md), but takes seconds.
_CLEAR = 0.5
_CLEAR_IF_TUNED = 0.8
# Under this the builder is asked, since the classifier is then more often wrong than right.
_LIKELY = 0.3
_UNREADABLE_CALL = "The language model gave no usable tool call, so I went by your wording."


@dataclass(frozen=True)
class Route:
    routed_by: RoutedBy
    action: Action | None = None
    # Why no tool runs: the kind of talk, or the intents that the builder must choose between.
    intents: tuple[Intent, ...] = ()
    rung: Rung = "direct"
    notice: str | None = None
    used_brain: bool = False


def _route(routed_by: RoutedBy, intent: Intent, message: str, context: TurnContext) -> Route:
    return Route(routed_by, action_for(intent, message, context), (intent,))


def _best_effort(routed_by: RoutedBy, guess: Guess, message: str, context: TurnContext) -> Route:
    if guess.confidence >= _LIKELY or guess.intent is Intent.PITCH:
        return _route(routed_by, guess.intent, message, context)
    choices = [guess.likeliest(tool) for tool in guess.tools if tool]
    return Route(routed_by, intents=tuple(choices[:2]), rung="asked")


def _from_call(call: ToolCall, guess: Guess, message: str, context: TurnContext) -> Route:
    """Returns the route that the brain's call asks for. Raises `BadInputError` if it is invalid."""
    if call.name == NO_TOOL.name:
        return _route("brain", guess.likeliest(None), message, context)
    tool = tool_named(call.name)
    if tool.name not in guess.tools:
        # The classifier has no examples of this tool, so no code fills its arguments.
        tool.validate(call.arguments)
        return Route("brain", Action(tool=tool.name, args=call.arguments))
    intent = guess.likeliest(tool.name)
    named_field = [i for i in Intent if i.tool == tool.name and i == call.arguments.get("field")]
    route = _route("brain", next(iter(named_field), intent), message, context)
    if not route.action or route.action.tool != tool.name:
        return route
    # The brain may add what code missed, but only in the builder's own words.
    said = set(words(message))
    quoted = {
        name: value
        for name, value in call.arguments.items()
        if value and name != "revises" and said.issuperset(words(str(value)))
    }
    arguments = quoted | route.action.args
    tool.validate(arguments)
    return replace(route, action=Action(tool=tool.name, args=arguments))


@dataclass(frozen=True)
class Router:
    classifier: Classifier
    # Whether the brain routes better than the classifier's second thoughts even when not tuned.
    brain_routes: bool = False

    def route(self, message: str, context: TurnContext, watchdog: Watchdog | None = None) -> Route:
        """Picks the tool for a message. Without a watchdog, the brain is left alone."""
        if intent := by_rule(message, context):
            return _route("rule", intent, message, context)
        guess = self.classifier.guess(without_titles(message, context.conversation))
        if not (guess.intent.tool or self.classifier.could_be_talk(message)):
            return _route("rule", Intent.PITCH, message, context)
        if guess.confidence < _CLEAR_IF_TUNED and watchdog and self._may_ask(guess, watchdog):
            return replace(self._climb_down(guess, message, context, watchdog), used_brain=True)
        return _best_effort("classifier", guess, message, context)

    def _may_ask(self, guess: Guess, watchdog: Watchdog) -> bool:
        try:
            watchdog.require_ready()
            return (self.brain_routes and guess.confidence < _CLEAR) or watchdog.brain.is_tuned()
        except AlmanacError:
            return False

    def _climb_down(
        self, guess: Guess, message: str, context: TurnContext, watchdog: Watchdog
    ) -> Route:
        """Parse, validate, retry once cooler, fall back, and say so."""
        notice = _UNREADABLE_CALL
        rungs: tuple[Rung, ...] = ("direct", "retry")
        for rung in rungs:
            try:
                call = _hear_call(message, context, watchdog, retry=rung == "retry")
            except AlmanacError as error:
                notice = excuse(error)
                break
            try:
                if call:
                    return replace(_from_call(call, guess, message, context), rung=rung)
            except BadInputError:
                continue
        route = _best_effort("fallback", guess, message, context)
        return replace(route, rung="asked" if route.rung == "asked" else "fallback", notice=notice)


def _hear_call(
    message: str, context: TurnContext, watchdog: Watchdog, retry: bool
) -> ToolCall | None:
    brain = watchdog.brain
    request = routing_request(
        message,
        context.conversation,
        tuned=brain.is_tuned(),
        count_tokens=brain.count_tokens,
        retry=retry,
    )
    with closing(watchdog.listen(request)) as outputs:
        return next((output for output in outputs if isinstance(output, ToolCall)), None)
