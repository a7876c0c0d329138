"""What the field's pages say, and the field as a whole."""

import re
from math import dist

from wordfreq import zipf_frequency

from almanac_advisor.board import active_idea
from almanac_advisor.context import TurnContext
from almanac_advisor.deciding.commands import Heard
from almanac_advisor.memory import pages_in_focus
from almanac_advisor.replies.brief import Brief
from almanac_contracts.fields import LARGE_FIELD
from almanac_contracts.packs import phrases_in
from almanac_contracts.pages import Listed, Page, PageRef
from groundwork.sentences import sentences
from groundwork.words import clip, counted, listing, sentence, stems, words

# A one-word title that is commoner than this in English may be only a word of the message.
_RARE = 3
# A long write-up is cut down to this many sentences, from among so many of its first.
_SENTENCES, _SENTENCES_READ = 4, 60
_MOST_PAGES = 3
PAGE_NUMBER = re.compile(r"\b(?:pages?|pg|p|entry|project)\.? ?(?:number |no\.? ?|#)?(\d{1,9})\b")


def pages_titled(heard: Heard) -> list[Page]:
    """Returns the pages whose titles, less any subtitle, the message holds."""
    view, builder = heard.context.view, heard.context.conversation
    is_large, used = view.info.pages >= LARGE_FIELD, {*words(heard.message)}
    shown = (*builder.shown.pages, *pages_in_focus(builder))
    said, ids = f" {' '.join(words(heard.message))} ", {page.id for page in shown}

    def is_named(page: Listed) -> bool:
        title = page.title.partition(":")[0]
        is_a_name = f" {title}" in heard.message and title != title.lower()
        # Among so many titles, most everyday phrases are one.
        if is_large and not (page.id in ids or is_a_name):
            return False
        *first, _ = name_words = words(title) or [""]
        # "That Pakistan notice thing" is the Pakistan Notice Helper.
        if len(first) > 1 and f" {' '.join(first)} " in said and len(stems(" ".join(first))) > 1:
            return True
        if f" {(name := ' '.join(name_words))} " not in said or not (telling := stems(name)):
            return False
        return len(telling) > 1 or page.id in ids or is_a_name or zipf_frequency(name, "en") < _RARE

    opened = (page for page in view.listing() if page.opening in used)
    named = sorted(
        filter(is_named, opened), key=lambda page: (page.id not in ids, -len(page.title))
    )
    return view.opened(named[:_MOST_PAGES])


def pages_meant(heard: Heard) -> list[PageRef]:
    """Returns the pages that a message gives by number, by title or by their place in a list."""
    view, builder = heard.context.view, heard.context.conversation
    shown = (*builder.shown.pages, *pages_in_focus(builder))
    if numbers := [int(number) for number in PAGE_NUMBER.findall(heard.in_figures)]:
        named = max(phrases_in(heard.message, builder.field.split(",")), key=len, default=None)
        seen = {page.page: page.field for page in reversed(shown)}
        return [view.page(number, named or seen.get(number)) for number in numbers]
    if found := pages_titled(heard):
        return [*found]
    place, listed = heard.place, builder.shown.pages
    return [listed[place]] if listed and place is not None and place < len(listed) else []


def _account(question: str, page: Page, context: TurnContext) -> str:
    texts = dict.fromkeys(map(sentence, filter(None, (page.summary, page.description))))
    told = [clip(each, 300) for each in sentences(" ".join(texts))][:_SENTENCES_READ]
    return " ".join(context.passages.closest(question, told, _SENTENCES))


def _record(page: Page, account: str, context: TurnContext) -> str:
    prizes = {prize.id: prize.name for prize in context.view.pack.prizes}
    entered = [prizes.get(each, each) for each in page.tracks]
    facts = (
        "Its page says nothing of what it does." if page.blank else account,
        page.models and f"Its models: {listing(m.rpartition('/')[2] for m in page.models[:5])}.",
        page.likes is not None and f"It has {counted(page.likes, 'like')}.",
        entered and f"It is entered for {listing(entered)}.",
        page.winner and "It won a prize.",
    )
    told = " ".join(fact for fact in facts if isinstance(fact, str))
    return f"{clip(page.title, 80)}, another team's project: {told}"


def _quoted(page: Page, account: str, context: TurnContext) -> str:
    told = f"All that I can tell you is what {context.cite(page)} says: “{account}”"
    if page.blank:
        told = f"I cannot tell what {context.cite(page)} does, since it has no description."
    told += f" It has {counted(page.likes, 'like')}." if page.likes is not None else ""
    return told + (f" It lists {listing(page.models[:8])}." if page.models else "")


def _verdict(pages: list[Page], context: TurnContext) -> list[str]:
    """Names no page but these, since the brain would take another for the one asked about."""
    idea = active_idea(context.conversation)
    if not (idea and idea.check and idea.check.sure):
        return []
    if not idea.check.echoes:
        return ["Your search found no project that does their idea."]
    echoed = {echo.id for echo in idea.check.echoes}
    titles = [clip(page.title, 80) for page in pages if page.id in echoed]
    return [f"Your search found that {title} already does their idea." for title in titles[:1]]


def about_pages(heard: Heard) -> Brief:
    context = heard.context
    meant = (pages_meant(heard) or pages_in_focus(context.conversation))[:_MOST_PAGES]
    if not meant:
        return Brief(otherwise="Which project do you mean? Give me its title or its page number.")
    pages = [context.view.page(each.page, each.field) for each in meant]
    accounts = [_account(heard.message, page, context) for page in pages]
    context.named.extend(page.ref() for page in pages)
    quoted = [_quoted(page, said, context) for page, said in zip(pages, accounts, strict=True)]
    return Brief(
        cited=tuple(page.ref() for page in pages),
        records=(*map(_record, pages, accounts, [context] * len(pages)), *_verdict(pages, context)),
        otherwise=" ".join(quoted),
    )


def about_the_field(heard: Heard) -> Brief:
    context, view = heard.context, heard.context.view
    atlas, themes = view.atlas(), []
    for cluster in sorted(atlas.clusters, key=lambda cluster: -cluster.size)[:4]:
        dots = (dot for dot in atlas.dots if dot.cluster == cluster.id)
        typical = min(dots, key=lambda dot: dist(dot.spot, cluster.spot))
        example = context.cite(view.page(typical.page, typical.field))
        themes.append(f"{cluster.name}, with {cluster.size:,}, such as {example}")
    won = [page for page in view.listing() if page.winner]
    first = view.opened(won[:_MOST_PAGES])
    facts = (
        f"This field holds {counted(view.info.pages, 'page')}.",
        *([f"Its largest themes: {'; '.join(themes)}."] if themes else []),
        f"I have {counted(len(won), 'winner')} on record, beginning with {context.cite(*first)}."
        if won
        else "No page in it is marked as a winner.",
    )
    return Brief(records=facts, otherwise=" ".join(facts))
