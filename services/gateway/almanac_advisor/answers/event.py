"""Questions about the event, answered from its pack."""

from almanac_advisor.answers.passages import Passage, Passages
from almanac_advisor.memory import last_turn
from almanac_advisor.prizes import prizes_named
from almanac_advisor.replies.brief import Brief, Cue
from almanac_advisor.tools.definition import TurnContext
from almanac_advisor.words import sentence, stems
from almanac_contracts.packs import EventPack, Prize

_ABOUT_ANY_RULE = "allowed event hackathon need explain mean project require rule tell use"
# A passage that fits this well, and this much better than the next, is the answer as it stands.
_GOOD_FIT, _CLEAR_LEAD = 4.0, 1.5
# One that is further behind the best than this is not shown to the brain.
_RIVAL = 1.5
_RULES_LISTED = 6
_NO_RULES = "I hold no rules for this event. Best ask its organisers."
_NEAREST = "You may have to ask the organisers. The nearest that I hold is this:"


def _about_prize(prize: Prize) -> str:
    return " ".join(map(sentence, (f"{prize.name}: {prize.description}", *prize.requires)))


def event_passages(pack: EventPack) -> list[Passage]:
    return [
        *(Passage(text=sentence(rule.text), questions=rule.questions) for rule in pack.rules),
        *(Passage(text=_about_prize(p), questions=(p.name, *p.aliases)) for p in pack.prizes),
    ]


def about(question: str, context: TurnContext, passages: Passages) -> Brief:
    pack = context.view.pack
    if not (known := event_passages(pack)):
        return Brief(_NO_RULES)
    prizes = prizes_named(pack.prizes, question)[:2]
    names = " ".join(spelling for prize in prizes for spelling in prize.spellings)
    subject = stems(question) - stems(f"{_ABOUT_ANY_RULE} {names}")
    named = [*map(_about_prize, prizes)]
    if named and not subject:
        return Brief(" ".join(named))
    if not subject and stems("rules") <= stems(question):
        return Brief(" ".join(passage.text for passage in known[:_RULES_LISTED]))

    best, *others = passages.rank(question, known)
    last = last_turn(context.conversation)
    # "How much is it?" is about the prize that was just spoken of.
    recalled = prizes_named(pack.prizes, last.reply) if last and not last.cited else []
    leans_back = len(recalled) == 1 and not prizes and len(subject) < 3
    lead = best.fit - max((other.fit for other in others), default=0)
    if best.fit >= _GOOD_FIT and lead >= _CLEAR_LEAD and not leans_back:
        return Brief(best.text)

    evidence = [*named, *map(_about_prize, recalled if leans_back else ()), best.text]
    evidence += [other.text for other in others[:1] if best.fit - other.fit < _RIVAL]
    before = last.message if last else ""
    if before and len(subject) < 4 and not prizes:
        evidence.append(passages.rank(f"{before} {question}", known)[0].text)
    otherwise = evidence[0] if named or leans_back else f"{_NEAREST} {best.text}"
    return Brief(cue=Cue(question, tuple(dict.fromkeys(evidence))[:3], otherwise, before))
