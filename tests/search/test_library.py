from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest

from almanac_contracts.errors import (
    EmbedderMismatchError,
    UnavailableError,
    UnknownFieldError,
    UnknownPageError,
)
from almanac_contracts.fields import DEFAULT_FIELD
from almanac_contracts.gaps import GapQuery
from almanac_contracts.pages import Record
from almanac_index.build import assembly
from almanac_search.library import FieldLibrary
from tests.support.fields import BUILT_IDEA, RECORDS


@pytest.fixture
def swapped(builder):
    """Another vector space of the same width, in which mixed vectors would go unnoticed."""
    real = builder.embedder
    mirror = SimpleNamespace(
        identity=lambda: f"{real.identity()} mirrored",
        embed=lambda texts, kind: real.embed(texts, kind)[:, ::-1].copy(),
    )
    return replace(builder, embedder=mirror)


def test_the_default_field_is_built_once_and_is_a_snapshot_until_it_is_refreshed(library, builder):
    assert library.fields() == []
    with ThreadPoolExecutor() as pool:
        field, *others = pool.map(library.open, [DEFAULT_FIELD] * 3)
    assert {other.info.build for other in others} == {field.info.build}
    assert (field.info.pages, str(field.info.as_of)) == (125, "2026-06-07")
    assert "Build Small" in field.pack.name
    check = field.check(BUILT_IDEA)
    assert check.echoes[0].url.endswith("/receipt_scanner")
    for said in ("partial snapshot", "2026-06-07", "almanac index hf:build-small-hackathon"):
        assert said in check.notice

    assert builder.rebuild(DEFAULT_FIELD).field.notice == check.notice
    builder.build(DEFAULT_FIELD, [Record(**dict(page)) for page in reversed(field.pages())])
    refreshed = library.open(DEFAULT_FIELD).check(BUILT_IDEA)
    assert refreshed.notice is None
    assert refreshed.echoes[0].page == check.echoes[0].page


def test_a_gateway_in_a_lab_builds_nothing(builder):
    with pytest.raises(UnavailableError, match="not finished"):
        FieldLibrary(builder, builds_default=False).open(DEFAULT_FIELD)


@pytest.mark.parametrize("records", [[], [Record(title="Empty")]], ids=["no pages", "blank pages"])
def test_a_field_with_nothing_to_search_is_unclear(builder, library, records):
    builder.build("void", records)
    field = library.open("void")
    check = field.check(BUILT_IDEA)
    assert (check.verdict, check.searched) == ("unclear", 0)
    assert (field.search("receipt", 3), field.atlas().dots) == ([], ())


def test_blank_pages_are_listed_but_not_searched_or_mapped(builder, library):
    builder.build("fair", [Record(title="Receipt Scanner"), *RECORDS])
    field = library.open("fair")
    assert field.page(1).blank
    assert (len(field.pages()), field.check(BUILT_IDEA).searched) == (13, 12)
    assert 1 not in [match.page for match in field.search("receipt scanner", 13)]
    assert [dot.page for dot in field.atlas().dots] == list(range(2, 14))
    for number in (14, 0, -1, 10**30):
        with pytest.raises(UnknownPageError):
            field.page(number)


def test_another_embedder_is_refused_with_the_command_that_rebuilds(builder, swapped):
    builder.build("fair", RECORDS)
    library = FieldLibrary(swapped)
    with pytest.raises(EmbedderMismatchError, match="`almanac index --field fair`"):
        library.open("fair")
    pages = library.pages("fair")
    swapped.rebuild("fair")
    assert [page.ref() for page in library.pages("fair")] == [page.ref() for page in pages]
    assert library.open("fair").check(BUILT_IDEA).echoes[0].page == 1


def test_the_default_field_rebuilds_itself_for_another_embedder(builder, swapped):
    builder.build(DEFAULT_FIELD, RECORDS)
    field = FieldLibrary(swapped).open(DEFAULT_FIELD)
    assert (field.info.pages, field.info.embedder) == (12, swapped.embedder.identity())
    assert field.check(BUILT_IDEA).echoes[0].page == 1


def test_a_release_that_reads_pages_differently_asks_for_a_rebuild(builder, library, monkeypatch):
    builder.build("fair", RECORDS[:2])
    newer = assembly.READING_VERSION + 1
    for module in ("almanac_index.build.assembly", "almanac_search.stores.store"):
        monkeypatch.setattr(f"{module}.READING_VERSION", newer)
    with pytest.raises(EmbedderMismatchError, match="almanac index --field fair"):
        library.open("fair")
    builder.rebuild("fair")
    assert library.open("fair").info.pages == 2


def test_without_a_key_a_private_field_is_no_different_from_a_missing_one(builder, library):
    def refusal(name):
        with pytest.raises(UnknownFieldError) as caught:
            library.open(name)
        return str(caught.value)

    builder.build("open", RECORDS[:2])
    missing = refusal("secret")
    builder.build("secret", RECORDS[:2], private=True)
    assert refusal("secret") == refusal("open,secret") == missing
    assert [info.name for info in library.fields()] == ["open"]
    assert [info.name for info in library.fields(as_organiser=True)] == ["open", "secret"]
    assert library.open("open,secret", as_organiser=True).info.private


def test_a_removed_field_is_gone_from_a_running_library(builder, library):
    builder.build("fair", RECORDS[:2])
    library.open("fair")
    builder.remove("fair")
    with pytest.raises(UnknownFieldError):
        library.open("fair")


def test_a_damaged_field_does_not_hide_the_others(builder, library, home):
    build = builder.build("broken", RECORDS[:2]).field.build
    builder.build("whole", RECORDS[:2])
    (home / "fields/broken" / build / "entries.bin").unlink()
    assert [info.name for info in library.fields()] == ["whole"]


@pytest.mark.parametrize("name", ["nowhere", "../fields", "a,,b", "", "x\0"])
def test_a_name_that_no_field_has_is_unknown(library, name):
    with pytest.raises(UnknownFieldError):
        library.open(name)


def test_fields_searched_together_say_where_an_idea_was_built(builder, library):
    builder.build("this-year", RECORDS[4:])
    builder.build("last-year", RECORDS[:7])
    builder.build("next-year", [])
    both = library.open("this-year,last-year")
    check = both.check(BUILT_IDEA)
    assert (check.verdict, check.searched, check.field) == ("echo", 15, "this-year,last-year")
    assert check.notice == "New in this-year, but built in last-year."
    assert [(echo.field, echo.title) for echo in check.echoes] == [("last-year", "Receipt Reader")]
    assert both.search("receipt", 1)[0].field == "last-year"
    assert [both.page(1).title, both.page(1, "last-year").title] == [
        "Bus Whisper",
        RECORDS[0].title,
    ]
    assert len(both.listing()) == both.info.pages == 15
    mixed = both.listing()[::-4]
    assert both.opened(mixed) == [both.page(each.page, each.field) for each in mixed]
    assert {both.check(gap.pitch).verdict for gap in both.gaps(GapQuery(n=3))} == {"unwritten"}
    assert both.check("").verdict == "unclear"
    assert library.open("next-year,this-year").check(BUILT_IDEA).verdict == "unwritten"
