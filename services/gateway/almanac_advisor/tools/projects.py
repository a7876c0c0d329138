"""The tools that read the field. None of them adds to the board."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Literal

from pydantic import Field, JsonValue
from rapidfuzz import fuzz, process

from almanac_advisor import board
from almanac_advisor.claims.wording import telling_of
from almanac_advisor.context import TurnContext
from almanac_advisor.deciding.commands import Arguments, Command, Heard
from almanac_advisor.deciding.wording import topic
from almanac_advisor.evidence.pages import pages_meant
from almanac_advisor.memory import Change, last_turn, pages_in_focus
from almanac_advisor.prizes import prizes_meant, prizes_named
from almanac_advisor.replies.brief import Brief
from almanac_advisor.standing import check_of, with_standings
from almanac_advisor.tools.definition import Args, Outcome, Tool
from almanac_contracts.cards import ProjectCard, ProjectList, SearchResults
from almanac_contracts.conversations import Shown
from almanac_contracts.errors import BadInputError, UnknownPageError
from almanac_contracts.fields import FieldView
from almanac_contracts.limits import MAX_IDEA_CHARS
from almanac_contracts.packs import fold
from almanac_contracts.pages import Page, PageRef
from almanac_search.topics import search_topic
from groundwork.words import clip, counted, listing, quoted, words

# A typo or two in a title of ordinary length.
_LEAST_TITLE_LIKENESS = 85
_QUOTED_CHARS = 240
_ORDERS = {"likes": "most liked first", "newest": "newest first", "page": "in page order"}


class ListArgs(Args):
    track: str | None = Field(None, max_length=200, description="A track, or a prize entered.")
    sort: Literal["likes", "newest", "page"] = "likes"
    offset: int = Field(0, ge=0)
    limit: int = Field(8, ge=1, le=50)


class SearchArgs(Args):
    query: str = Field(min_length=1, max_length=MAX_IDEA_CHARS, description="A topic.")
    n: int = Field(5, ge=1, le=50)


class ProjectArgs(Args):
    page: int | None = Field(None, ge=0, le=2**31, description="Its page number.")
    title: str | None = Field(None, max_length=MAX_IDEA_CHARS)
    field: str | None = Field(None, max_length=64, description="Where several are searched.")


def page_titled(view: FieldView, title: str) -> Page | None:
    """Finds a page by its title or the last part of its id, which a builder may have seen."""
    pages = view.listing()
    names = [page.title for page in pages] + [page.id.rpartition("/")[2] for page in pages]
    found = process.extractOne(
        title, names, scorer=fuzz.ratio, processor=fold, score_cutoff=_LEAST_TITLE_LIKENESS
    )
    page = pages[found[2] % len(pages)] if found and fold(title) else None
    return view.page(page.page, page.field) if page else None


def _show(pages: Iterable[PageRef]) -> Change:
    shown = Shown(pages=tuple(page.ref() for page in pages))
    return lambda conversation: conversation.model_copy(update={"shown": shown})


def _list_lead(card: ProjectList, where: str, context: TurnContext) -> str:
    held = f"{where} holds {counted(card.total, 'page')}"
    if not card.pages:
        return f"{held}{', and you have seen them all' if card.total else ''}."
    is_ranked = card.sort != "likes" or any(page.likes for page in card.pages)
    return (
        f"{held}. Here are {len(card.pages)}{f', {_ORDERS[card.sort]}' if is_ranked else ''}, "
        f"beginning with {context.cite(*card.pages[:3])}."
    )


def _list(context: TurnContext, args: ListArgs) -> Outcome:
    pages, tracks = list(context.view.listing()), context.view.pack.tracks
    wanted = args.track or ""
    named = prizes_named(context.view.pack.prizes, wanted)
    if track := next(iter(named or prizes_meant(tracks, wanted)), None):
        pages = [page for page in pages if track.id in (*page.tracks, *page.goals)]
    elif args.track:
        known = f"Try {listing([t.name for t in tracks], 'or')}." if tracks else "It has none."
        raise BadInputError(f"This event has no track called {quoted(args.track)}. {known}")
    if args.sort == "likes":
        pages.sort(key=lambda page: (-(page.likes or 0), not page.winner, page.blank))
    elif args.sort == "newest":
        pages.sort(key=lambda p: (p.created_at.timestamp() if p.created_at else 0, p.page))
        pages.reverse()
    shown = pages[args.offset : args.offset + args.limit]
    card = ProjectList(
        pages=tuple(context.view.opened(shown)),
        total=len(pages),
        offset=args.offset,
        track=track.id if track else None,
        sort=args.sort,
    )
    where = f"The list of entries for {track.name}" if track else "This field"
    cited = tuple(page.ref() for page in card.pages[:3])
    return Outcome(card, Brief(_list_lead(card, where, context), cited), _show(card.pages))


def _pages_found(card: SearchResults, context: TurnContext) -> Brief:
    found, pages = card.matches[: card.on_topic], counted(card.searched, "page")
    if not found:
        retry = "" if card.claims else " Try other words."
        return Brief(f"I found nothing on {quoted(card.query)} in {pages}.{retry}")
    # Whoever asks for more like a page knows of that one.
    others = [each for each in found if not card.query.startswith(each.evidence[:_QUOTED_CHARS])]
    found = tuple(others) or found
    first, *others = found[:3]
    lead = (
        f"Of {pages}, the closest to {quoted(card.query)} is {context.cite(first)}: "
        f"“{clip(first.evidence, _QUOTED_CHARS)}”"
    )
    lead += f" See also {context.cite(*others)}." if others else ""
    return Brief(lead, tuple(match.ref() for match in found[:3]))


def _search(context: TurnContext, args: SearchArgs) -> Outcome:
    view, rivals = context.view, context.event.rivals
    claims = rivals.about(args.query, view, context.conversation.session_id)
    card = search_topic(view, args.query, args.n).model_copy(update={"claims": claims})
    brief = _pages_found(card, context)
    if claims:
        finished = replace(brief, lead=f"As for finished projects: {brief.lead}")
        brief = telling_of(claims, "That is being worked on now.", finished)
    elif rivals.listed_if_readable(view):
        brief = replace(brief, lead=f"No other team has claimed that. {brief.lead}")
    return Outcome(card, brief, _show(card.matches[: card.on_topic]))


def _open(context: TurnContext, args: ProjectArgs) -> Page:
    if args.page is not None:
        return context.view.page(args.page, args.field)
    if not args.title:
        raise BadInputError("Which project? Give me its page number or its title.")
    if page := page_titled(context.view, args.title):
        return page
    raise UnknownPageError(f"No page is titled {quoted(args.title)}. Try a search for it.")


def _get(context: TurnContext, args: ProjectArgs) -> Outcome:
    page = _open(context, args)
    name = page.named_in(context.view.info.name).replace("page", "Page", 1)
    about = f"It says: “{clip(page.summary or page.description, _QUOTED_CHARS)}”"
    lead = f"{name} is {quoted(page.title)}. "
    lead += "It says nothing of what it does." if page.blank else about
    card = ProjectCard(project=page)
    if not (active := board.active_idea(context.conversation)):
        return Outcome(card, Brief(lead, (page.ref(),)))
    idea = context.standings.current(active)
    check = check_of(idea)
    for match in (*check.echoes, *check.near):
        if (match.field, match.page) == (page.field, page.page):
            card = ProjectCard(project=page, idea=idea.title, overlap=match.overlap)
            lead += f" I put the chance that it does {quoted(idea.title)} at {match.overlap:.0%}."
    return Outcome(card, Brief(lead, (page.ref(),)), partial(with_standings, [idea]))


def _list_calls(heard: Heard) -> list[Arguments]:
    builder, said = heard.context.conversation, {*words(heard.message)}
    last, call = last_turn(builder), dict[str, JsonValue]()
    if last and last.trace.tool == LIST_PROJECTS.name and said & {"more", "next", "rest"}:
        offset = ListArgs.model_validate(last.trace.args).offset
        call = last.trace.args | {"offset": offset + len(builder.shown.pages)}
    for prize in prizes_named(heard.context.view.pack.prizes, heard.message)[:1]:
        call = {"track": prize.id}
    return [call | {"sort": "newest"} if said & {"new", "newest", "latest", "recent"} else call]


def _search_calls(heard: Heard) -> list[Arguments]:
    if "pitch" in heard.labels:
        return []
    context, query = heard.context, topic(heard)
    if (
        not query
        and (focus := pages_in_focus(context.conversation))
        and not context.conversation.active
    ):
        page = context.view.page(focus[0].page, focus[0].field)
        query = page.summary or clip(page.description, _QUOTED_CHARS)
    return [{"query": query or context.idea(None).pitch}]


def _open_calls(heard: Heard) -> list[Arguments]:
    pages, title = pages_meant(heard), " ".join(heard.subject)
    if titled := not pages and page_titled(heard.context.view, title):
        pages = [titled]
    if not pages and not title:
        pages = [*pages_in_focus(heard.context.conversation)]
    is_joined = "," in heard.context.conversation.field
    calls: list[Arguments] = [
        {"page": p.page, **({"field": p.field} if is_joined else {})} for p in pages
    ]
    return calls[:1] or [{"title": title}]


LIST_PROJECTS = Tool(
    "list_projects",
    "List the field's projects, on no one topic.",
    ListArgs,
    ProjectList,
    _list,
    button="Show me the projects.",
    commands=(Command("list", "List the projects", _list_calls),),
)
SEARCH_PROJECTS = Tool(
    "search_projects",
    "Find existing projects on a topic.",
    SearchArgs,
    SearchResults,
    _search,
    button="Search the projects.",
    commands=(Command("search", "Search the projects for this", _search_calls),),
)
GET_PROJECT = Tool(
    "get_project",
    "Open one project by its page number or title.",
    ProjectArgs,
    ProjectCard,
    _get,
    button="Open that page.",
    commands=(Command("open", "Open that page", _open_calls),),
)
