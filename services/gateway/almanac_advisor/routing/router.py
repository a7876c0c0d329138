"""The cascade: a rule, the classifier, the brain, and last a guess or a question back."""

from collections.abc import Generator
from dataclasses import dataclass

from almanac_advisor.routing.classifier import Classifier, Guess
from almanac_advisor.routing.intents import QUESTIONS, Intent, Wish
from almanac_advisor.routing.references import without_titles
from almanac_advisor.routing.rules import by_rule
from almanac_advisor.routing.understanding import Wishes, checked, understanding_request
from almanac_advisor.tools.definition import TurnContext
from almanac_contracts.conversations import RoutedBy, Rung
from almanac_contracts.events import TurnEvent, WorkingEvent

# A message is plainly worded if the classifier is this sure of it (docs/figures.md).
_PLAIN = 0.85
# Under this the builder is asked, since the classifier is then more often wrong than right.
_LIKELY = 0.3
# With no brain, a message that is a question by these odds is not put on the board.
_MAY_BE_A_QUESTION = 0.15
# The brain cannot make a message mean what the classifier gives lower odds than these.
_POSSIBLE = 0.02
_RUNGS: dict[Rung, float] = {"direct": 0, "retry": 0.5}


@dataclass(frozen=True)
class Route:
    routed_by: RoutedBy
    # On the rung `asked`, those that the builder must choose between.
    wishes: tuple[Wish, ...]
    rung: Rung = "direct"


def _whole(routed_by: RoutedBy, intent: Intent, message: str, rung: Rung = "direct") -> Route:
    return Route(routed_by, (Wish(intent=intent, text=message),), rung)


@dataclass(frozen=True)
class Router:
    classifier: Classifier

    def route(self, message: str, context: TurnContext) -> Generator[TurnEvent, None, Route]:
        """Returns what a message wants. Only the brain's route can hold a `revise`."""
        if intent := by_rule(message, context):
            return _whole("rule", intent, message)
        guess = self.guess(message, context)
        if not (guess.intent.tool or self.classifier.could_be_talk(message)):
            return _whole("rule", Intent.PITCH, message)
        if guess.odds[guess.intent] >= _PLAIN and guess.intent is not Intent.REVISE:
            return _whole("classifier", guess.intent, message)
        if not context.brain.is_ready():
            return _best_effort("classifier", "direct", guess, message)
        yield WorkingEvent(text="Mothback is reading your message")
        for rung, temperature in _RUNGS.items():
            request = understanding_request(
                message, context.conversation, guess.likely, temperature
            )
            heard = context.brain.fill(request, Wishes)
            wishes = checked(heard.root, message, context.conversation) if heard else []
            if len(wishes) == 1 and guess.odds[wishes[0].intent] < _POSSIBLE:
                break
            if wishes:
                return Route("brain", tuple(wishes), rung)
        return _best_effort("fallback", "fallback", guess, message)

    def guess(self, message: str, context: TurnContext) -> Guess:
        guess = self.classifier.guess(without_titles(message, context.conversation))
        if context.conversation.active:
            return guess
        return guess.taking(Intent.REVISE, Intent.PITCH)


def _best_effort(routed_by: RoutedBy, rung: Rung, guess: Guess, message: str) -> Route:
    intent = guess.intent
    if intent is Intent.PITCH:
        question = max(QUESTIONS, key=guess.odds.__getitem__)
        is_clear = sum(guess.odds[each] for each in QUESTIONS) < _MAY_BE_A_QUESTION
        choices = [intent, question]
    else:
        is_clear = guess.confidence >= _LIKELY and intent is not Intent.REVISE
        choices = [intent] if intent is Intent.REVISE else guess.likely[:2]
    if is_clear:
        return _whole(routed_by, intent, message, rung)
    return Route(routed_by, tuple(Wish(intent=each, text=message) for each in choices), "asked")
