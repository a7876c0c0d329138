"""The tools that read the field. None of them touches the board."""

from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import Field
from rapidfuzz import fuzz, process

from almanac_advisor import board
from almanac_advisor.memory import Change
from almanac_advisor.prizes import prizes_meant
from almanac_advisor.tools.definition import Args, Outcome, Tool, TurnContext
from almanac_advisor.words import listing, quoted
from almanac_contracts.cards import ProjectCard, ProjectList, SearchResults
from almanac_contracts.conversations import Shown
from almanac_contracts.errors import BadInputError, UnknownPageError
from almanac_contracts.limits import MAX_IDEA_CHARS
from almanac_contracts.packs import fold
from almanac_contracts.pages import Page, PageRef

# A typo or two in a title of ordinary length.
_LEAST_TITLE_LIKENESS = 85


class ListArgs(Args):
    track: str | None = Field(None, max_length=200, description="One of the event's tracks.")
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


def page_titled(pages: Sequence[Page], title: str) -> Page | None:
    """By its title or by the last part of its id, which is often what a builder has seen."""
    names = [page.title for page in pages] + [page.id.rpartition("/")[2] for page in pages]
    found = process.extractOne(
        title, names, scorer=fuzz.ratio, processor=fold, score_cutoff=_LEAST_TITLE_LIKENESS
    )
    return pages[found[2] % len(pages)] if found and fold(title) else None


def _show(pages: Iterable[PageRef]) -> Change:
    shown = Shown(pages=tuple(page.ref() for page in pages))
    return lambda conversation: conversation.model_copy(update={"shown": shown})


def _list(context: TurnContext, args: ListArgs) -> Outcome:
    pages, tracks = list(context.view.pages()), context.view.pack.tracks
    track = next(iter(prizes_meant(tracks, args.track or "")), None)
    if track:
        pages = [page for page in pages if page.track == track.id]
    elif args.track:
        known = f"Try {listing([t.name for t in tracks], 'or')}." if tracks else "It has none."
        raise BadInputError(f"This event has no track called {quoted(args.track)}. {known}")
    if args.sort == "likes":
        pages.sort(key=lambda page: (-(page.likes or 0), not page.winner, page.blank))
    elif args.sort == "newest":
        pages.sort(key=lambda p: (p.created_at.timestamp() if p.created_at else 0, p.page))
        pages.reverse()
    card = ProjectList(
        pages=tuple(pages[args.offset : args.offset + args.limit]),
        total=len(pages),
        offset=args.offset,
        track=track.id if track else None,
        sort=args.sort,
    )
    return Outcome(card, _show(card.pages))


def _search(context: TurnContext, args: SearchArgs) -> Outcome:
    matches = tuple(context.view.search(args.query, args.n))
    card = SearchResults(query=args.query, matches=matches, searched=context.view.info.searchable)
    return Outcome(card, _show(matches))


def _open(context: TurnContext, args: ProjectArgs) -> Page:
    if args.page is not None:
        return context.view.page(args.page, args.field)
    if not args.title:
        raise BadInputError("Which project? Give me its page number or its title.")
    if page := page_titled(context.view.pages(), args.title):
        return page
    raise UnknownPageError(f"No page is titled {quoted(args.title)}. Try a search for it.")


def _get(context: TurnContext, args: ProjectArgs) -> Outcome:
    page = _open(context, args)
    active = board.active_idea(context.conversation)
    check = context.checked(active).check if active else None
    for match in (*check.echoes, *check.near) if check else ():
        if active and (match.field, match.page) == (page.field, page.page):
            return Outcome(ProjectCard(project=page, idea=active.title, overlap=match.overlap))
    return Outcome(ProjectCard(project=page))


LIST_PROJECTS = Tool(
    "list_projects", "List the field's projects, on no one topic.", ListArgs, ProjectList, _list
)
SEARCH_PROJECTS = Tool(
    "search_projects", "Find existing projects on a topic.", SearchArgs, SearchResults, _search
)
GET_PROJECT = Tool(
    "get_project", "Open one project by its page number or title.", ProjectArgs, ProjectCard, _get
)
