"""Replies for which no tool runs: small talk, the event's rules, and questions back."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from almanac_advisor.board import active_idea
from almanac_advisor.prizes import prizes_named
from almanac_advisor.routing.intents import Intent
from almanac_advisor.tools import TOOLS
from almanac_advisor.tools.definition import TurnContext
from almanac_advisor.words import counted, listing, quoted, sentence, stems
from almanac_contracts.models import Embedder
from almanac_contracts.packs import EventPack, Rule
from almanac_search.vector_cache import embed_once

_ABOUT_ANY_RULE = "allowed event hackathon need explain mean project require rule tell use"
# What each word that a question shares with a rule adds to its cosine, in standard deviations.
_SHARED_WORD = 0.5
_FROM_THE_RULES = "From the rules:"
_NEAREST_RULE = "You may have to ask the organisers. The nearest rule that I hold is this:"
_NO_RULES = "I hold no rules for this event. Best ask its organisers."


def ask_which(intents: Sequence[Intent]) -> str:
    offers = [TOOLS[intent.tool].offer for intent in intents if intent.tool]
    return f"I am not sure that I follow. Shall I {listing(offers, 'or')}? Tell me in a few words."


@dataclass(frozen=True)
class Talk:
    embedder: Embedder
    cache: Path

    def reply(self, intent: Intent, message: str, context: TurnContext) -> str:
        active = active_idea(context.conversation)
        onward = (
            f"Shall we go on with {quoted(active.title)}, or have you another idea?"
            if active
            else "What would you like to build?"
        )
        pages = counted(context.view.info.pages, "page")
        match intent:
            case Intent.RULES:
                return self._rules(message, context.view.pack)
            case Intent.GREETING:
                return f"Well met. I am Mothback, and I keep the {pages} of this field. {onward}"
            case Intent.THANKS:
                return "Very good. Your board will keep, and I am seldom out."
            case Intent.HELP:
                return (
                    f"I am Mothback, the archivist. Pitch me an idea and I will check it against "
                    f"{pages} of real projects: an echo if one already does it, unwritten if none "
                    "does. I can also search them, find gaps (“write bolder”), score and compare "
                    f"your ideas on a wax seal of five marks, and draft a plan. {onward}"
                )
        return f"That lies outside my shelves, which hold only projects and rules. {onward}"

    def _rules(self, question: str, pack: EventPack) -> str:
        prizes = prizes_named(pack.prizes, question)[:2]
        lines = [
            sentence(line)
            for prize in prizes
            for line in (f"{prize.name}: {prize.description}", *prize.requires)
        ]
        names = " ".join(spelling for prize in prizes for spelling in prize.spellings)
        subject = stems(question) - stems(f"{_ABOUT_ANY_RULE} {names}")
        if subject and pack.rules:
            rule, is_on_point = self._nearest_rule(question, subject, pack.rules)
            if not prizes or set(prizes) <= set(prizes_named(pack.prizes, rule.text)):
                source = _FROM_THE_RULES if is_on_point else _NEAREST_RULE
                return f"{source} {sentence(rule.text)}"
        return " ".join(lines or [sentence(rule.text) for rule in pack.rules[:6]]) or _NO_RULES

    def _nearest_rule(
        self, question: str, subject: set[str], rules: Sequence[Rule]
    ) -> tuple[Rule, bool]:
        """Returns the nearest rule, and whether it shares a word with the question."""
        texts = [(rule, text) for rule in rules for text in (rule.text, *rule.questions)]
        vectors = embed_once(self.embedder, [text for _, text in texts], "query", self.cache)
        cosines = vectors @ self.embedder.embed([question], "query")[0]
        standing = (cosines - cosines.mean()) / (cosines.std() or 1)
        shared = {r.id: len(subject & stems(" ".join((r.text, *r.questions)))) for r in rules}
        best = int((standing + [_SHARED_WORD * shared[rule.id] for rule, _ in texts]).argmax())
        rule = texts[best][0]
        return rule, shared[rule.id] > 0
