"""Questions to a field. None of them needs a conversation."""

from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Response
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from almanac_contracts.base import Value
from almanac_contracts.cards import SearchResults
from almanac_contracts.errors import UnknownFieldError, UnknownPageError
from almanac_contracts.fields import DEFAULT_FIELD, Atlas, FieldView
from almanac_contracts.gaps import Gap, GapQuery
from almanac_contracts.limits import MAX_GAPS, MAX_IDEA_CHARS
from almanac_contracts.packs import EventPack
from almanac_contracts.pages import Page
from almanac_contracts.verdicts import Check
from almanac_gateway.guards.callers import AsOrganiser
from almanac_gateway.wiring import Wiring
from almanac_search.topics import search_topic
from almanac_serving.errors import documented

FIELD_HELP = "A field's name, or several joined by commas. The gateway's default if left out."


class CheckRequest(Value):
    idea: str = Field(
        description=f"Up to {MAX_IDEA_CHARS:,} characters.",
        examples=["scan my supermarket slips into json"],
    )
    field: str | None = Field(None, description=FIELD_HELP, examples=[DEFAULT_FIELD])
    quick: bool = Field(False, description="Skips the reading of the closest pages.")


class PageList(Value):
    pages: list[Page]
    total: int = Field(description="How many pages pass the filters.")
    offset: int
    limit: int


def router(wiring: Wiring, default_field: str) -> APIRouter:
    routes = APIRouter(prefix="/api", tags=["Fields"], responses=documented(UnknownFieldError))

    def open_field(
        as_organiser: AsOrganiser, field: Annotated[str, Query(description=FIELD_HELP)] = ""
    ) -> FieldView:
        return wiring.library.open(field or default_field, as_organiser=as_organiser)

    opened = Depends(open_field)

    @routes.post("/check", summary="Has this idea been built?")
    async def check_idea(body: CheckRequest, as_organiser: AsOrganiser) -> Check:
        def counted() -> Check:
            field = body.field or default_field
            check = wiring.advisor.check(
                body.idea, field, as_organiser=as_organiser, quick=body.quick
            )
            wiring.advisor.event.count_check(check)
            return check

        # One hop to a thread. For a plain function, FastAPI makes a second to validate the reply.
        return await run_in_threadpool(counted)

    @routes.get("/gaps", summary="Ideas that no page covers")
    def find_gaps(
        as_organiser: AsOrganiser,
        field: Annotated[str, Query(description=FIELD_HELP)] = "",
        for_idea: Annotated[
            str, Query(alias="for", max_length=MAX_IDEA_CHARS, description="An idea to stay near.")
        ] = "",
        n: Annotated[int, Query(ge=1, le=MAX_GAPS)] = 5,
    ) -> list[Gap]:
        query = GapQuery(n=n, for_idea=for_idea or None)
        return wiring.advisor.gaps(query, field or default_field, as_organiser=as_organiser)

    @routes.get("/search", summary="The pages closest to a topic")
    def search_field(
        view: Annotated[FieldView, opened],
        q: Annotated[str, Query(min_length=1, max_length=MAX_IDEA_CHARS, examples=["receipts"])],
        n: Annotated[int, Query(ge=1, le=50)] = 5,
    ) -> SearchResults:
        claims = wiring.advisor.event.rivals.about(q, view, but="")
        return search_topic(view, q, n).model_copy(update={"claims": claims})

    @routes.get("/projects", summary="Every page, in page order")
    def list_pages(
        view: Annotated[FieldView, opened],
        track: Annotated[str, Query(description="A track's id in the event pack.")] = "",
        goal: Annotated[str, Query(description="A goal's id in the event pack.")] = "",
        offset: Annotated[int, Query(ge=0)] = 0,
        limit: Annotated[int, Query(ge=1, le=500)] = 50,
    ) -> PageList:
        pages = [
            page
            for page in view.listing()
            if track in ("", *page.tracks) and (not goal or goal in page.goals)
        ]
        shown = view.opened(pages[offset : offset + limit])
        return PageList(pages=shown, total=len(pages), offset=offset, limit=limit)

    @routes.get(
        "/projects/{page}",
        summary="One page",
        responses=documented(UnknownFieldError, UnknownPageError),
    )
    def read_page(
        view: Annotated[FieldView, opened], page: Annotated[int, Path(ge=0, le=2**31, examples=[1])]
    ) -> Page:
        return view.page(page)

    @routes.get("/atlas", summary="The map of a field")
    def read_atlas(view: Annotated[FieldView, opened]) -> Atlas:
        claims = tuple(wiring.advisor.event.rivals.listed_if_readable(view))
        return view.atlas().model_copy(update={"claims": claims})

    @routes.get("/pack", summary="The event's tracks, goals and rules")
    def read_pack(view: Annotated[FieldView, opened], response: Response) -> EventPack:
        response.headers["ETag"] = f'"{view.pack.revision}"'
        return view.pack

    return routes
