"""The cascade: a rule, the classifier, the brain, and last a guess or a question back."""

import re
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass

from almanac_advisor.prizes import prizes_named
from almanac_advisor.routing.classifier import Classifier, Guess
from almanac_advisor.routing.features import opens_as_a_question
from almanac_advisor.routing.intents import PROFILE, QUESTIONS, Intent, Wish
from almanac_advisor.routing.references import without_titles
from almanac_advisor.routing.rules import by_rule
from almanac_advisor.routing.understanding import checked, read_wishes, understanding_request
from almanac_advisor.tools.definition import TurnContext
from almanac_contracts.conversations import RoutedBy, Rung
from almanac_contracts.events import TurnEvent, WorkingEvent
from almanac_contracts.packs import phrases_in

# A message is plainly worded if the classifier is this sure of it.
_PLAIN = 0.85
# Under this the builder is asked, since the classifier is then more often wrong than right.
_LIKELY = 0.3
# The brain chooses among intents with at least this share of the best one's odds. Where it strays
# further, the classifier is more often right.
_RIVAL = 0.35
_MAY_BE_SEVERAL, _MAY_REVISE = 0.1, 0.005
_IDEAS = (Intent.PITCH, Intent.REVISE)
_CLAUSE = re.compile(r"[.;,!] | and (?=(?:then|i|we|have|got|want)\b)", re.IGNORECASE)
_MOST_CLAUSES = 6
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
        if _is_plain(guess, message):
            return _whole("classifier", guess.intent, message)
        if not context.brain.is_ready():
            return self._best_effort("classifier", "direct", guess, message)
        conversation = context.conversation
        prizes = context.view.pack.prizes
        several = guess.odds[Intent.SEVERAL] >= _MAY_BE_SEVERAL
        parts = self._by_clause(message) if several else ()
        likely = [*dict.fromkeys(wish.intent for wish in parts)] or guess.likely
        for rung, temperature in _RUNGS.items():
            yield WorkingEvent(text="Mothback is reading your message")
            request = understanding_request(message, conversation, likely, temperature)
            with closing(context.brain.listen(request)) as texts:
                wishes = checked(read_wishes(texts, several=several), message, conversation)
            if len(wishes) > 1:
                wishes = [
                    w for w in wishes if w.intent != Intent.GOALS or prizes_named(prizes, w.text)
                ]
            if len(wishes) == 1 and not _is_credible(wishes[0].intent, guess, message):
                break
            if wishes:
                return Route("brain", tuple(wishes), rung)
        return self._best_effort("fallback", "fallback", guess, message)

    def guess(self, message: str, context: TurnContext) -> Guess:
        guess = self.classifier.guess(without_titles(message, context.conversation))
        # A message that calls an idea by a name of several words is about that idea.
        board = context.conversation.board
        names = [i.title for i in board if " " in i.title and not phrases_in(i.pitch, [i.title])]
        if phrases_in(message, names):
            return guess.without(Intent.PITCH)
        if context.conversation.active:
            return guess
        return guess.taking(Intent.REVISE, Intent.PITCH)

    def _best_effort(self, routed_by: RoutedBy, rung: Rung, guess: Guess, message: str) -> Route:
        intent = guess.intent
        if guess.odds[Intent.SEVERAL] > guess.odds[intent] and (wishes := self._by_clause(message)):
            return Route(routed_by, wishes, rung)
        if intent in _IDEAS and opens_as_a_question(message):
            choices = [Intent.PITCH, max(QUESTIONS, key=guess.odds.__getitem__)]
        elif intent is Intent.REVISE:
            choices = [intent]
        elif intent is Intent.PITCH or guess.confidence >= _LIKELY:
            return _whole(routed_by, intent, message, rung)
        else:
            choices = [*dict.fromkeys((intent, *guess.likely))][:2]
        return Route(routed_by, tuple(Wish(intent=each, text=message) for each in choices), "asked")

    def _by_clause(self, message: str) -> tuple[Wish, ...]:
        """Returns what each clause says of the builder, and any request that is plain."""
        wishes = []
        for clause in _CLAUSE.split(message)[:_MOST_CLAUSES]:
            guess = self.classifier.guess(clause)
            is_plain = guess.odds[guess.intent] >= _PLAIN and guess.intent is not Intent.REVISE
            if guess.intent.tool and (is_plain or guess.intent in (*PROFILE, Intent.GOALS)):
                wishes.append(Wish(intent=guess.intent, text=clause))
        return tuple(sorted(wishes, key=lambda wish: wish.intent not in PROFILE))


def _is_credible(intent: Intent, guess: Guess, message: str) -> bool:
    if guess.intent in _IDEAS and (intent in _IDEAS or opens_as_a_question(message)):
        return True
    return guess.odds[intent] >= _RIVAL * guess.odds[guess.intent]


def _is_plain(guess: Guess, message: str) -> bool:
    """Tells whether the classifier's word is enough.

    It takes most messages on an unfamiliar subject for pitches, revisions and questions included.
    """
    if guess.odds[guess.intent] < _PLAIN or guess.intent is Intent.REVISE:
        return False
    if guess.intent is not Intent.PITCH:
        return True
    return guess.odds[Intent.REVISE] < _MAY_REVISE and not opens_as_a_question(message)
