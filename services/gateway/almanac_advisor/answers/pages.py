"""Questions about one page."""

from almanac_advisor.answers.passages import Passages
from almanac_advisor.memory import pages_in_focus
from almanac_advisor.replies.brief import Brief, Cue
from almanac_advisor.replies.sentences import split_sentences
from almanac_advisor.standing import check_of
from almanac_advisor.tools.definition import TurnContext
from almanac_advisor.words import clip, counted, listing, sentence
from almanac_contracts.pages import Page
from almanac_search.model_sizes import named_models, over_cap

_MODELS_LISTED = 8
# A long write-up is cut down to this many sentences, from among so many of its first.
_SENTENCES, _SENTENCES_READ = 4, 60
_QUOTED_CHARS = 300
_RIVALS_SEARCHED = 30


def _account(page: Page) -> str:
    return " ".join(dict.fromkeys(map(sentence, filter(None, (page.summary, page.description)))))


def _particulars(page: Page, context: TurnContext) -> list[str]:
    prizes = {prize.id: prize.name for prize in context.view.pack.prizes}
    claimed = (*page.tracks, *page.goals)
    entered = [prizes.get(each, each) for each in claimed]
    facts = (
        page.likes is not None and f"Its popularity: {counted(page.likes, 'like')}.",
        page.models and f"It uses the models {listing(page.models[:3])}.",
        entered and f"It is entered for {listing(entered)}.",
        page.winner and "It won a prize.",
        page.created_at and f"It was created on {page.created_at:%d %B %Y}.",
    )
    return [fact for fact in facts if isinstance(fact, str)]


def _evidence(question: str, page: Page, context: TurnContext, passages: Passages) -> str:
    account = [clip(each, _QUOTED_CHARS) for each in split_sentences([_account(page)])]
    told = passages.closest(question, account[:_SENTENCES_READ], _SENTENCES)
    best = passages.closest(question, [*told, *_particulars(page, context)], 1)
    return f"{clip(page.title, 80)}: {' '.join(dict.fromkeys((*told, *best)))}"


def _rivals(question: str, page: Page, context: TurnContext) -> list[Page]:
    """Returns another page of the last reply, if it is closer to the question than this one."""
    others = [each.id for each in pages_in_focus(context.conversation)]
    if page.id in others and len(others) > 1:
        for match in context.view.search(question, _RIVALS_SEARCHED):
            if match.id in others:
                return [] if match.id == page.id else [context.view.page(match.page, match.field)]
    return []


def about(question: str, page: Page, context: TurnContext, passages: Passages) -> Brief:
    asked = [page, *_rivals(question, page, context)]
    evidence = tuple(_evidence(question, each, context, passages) for each in asked)
    told = evidence[0].removeprefix(f"{clip(page.title, 80)}: ")
    otherwise = f"All that I can tell you is what {context.cite(page)} says: “{told}”"
    return Brief("", tuple(each.ref() for each in asked), Cue(question, evidence, otherwise))


def models_of(page: Page, context: TurnContext) -> Brief:
    if not page.models:
        named = [model.name for model in named_models(_account(page))]
        only = f", though its text names {listing(dict.fromkeys(named))}" if named else ""
        return Brief(sentence(f"{context.cite(page)} lists no model{only}"), (page.ref(),))
    models = [clip(model, 80) for model in dict.fromkeys(page.models)][:_MODELS_LISTED]
    cap = context.view.pack.max_model_billions
    too_large = over_cap(named_models(" ".join(models)), cap)
    lead = sentence(f"{context.cite(page)} lists {listing(models)}.")
    lead += f" {too_large[0]} is over the event's cap of {cap:g}B." if too_large else ""
    return Brief(lead, (page.ref(),))


def difference(question: str, page: Page, context: TurnContext) -> Brief:
    idea = context.standings.current(context.idea(None))
    check = check_of(idea)
    matches = [each for each in (*check.echoes, *check.near) if each.id == page.id]
    told = clip(matches[0].evidence if matches else _account(page), _QUOTED_CHARS)
    is_echo = any(each.id == page.id for each in check.echoes)
    if check.close_call and check.close_call.id == page.id:
        lead = f"It is a close call whether {context.cite(page)} does the same job as yours."
    else:
        job = "the same core job as" if is_echo else "a different job from"
        lead = f"Yours does {job} {context.cite(page)}."
    evidence = (f"The builder's idea: {idea.pitch}", f"{clip(page.title, 80)}: {told}")
    return Brief(lead, (page.ref(),), Cue(question, evidence, f"It says: “{told}”", check=check))
