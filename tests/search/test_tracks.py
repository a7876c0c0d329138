import pytest

from almanac_contracts.pages import Page
from almanac_index.packs import load_pack
from almanac_search.search_index import Entry
from almanac_search.tracks import labelled, likely_tracks

CHORE = "Reads a landlord's letters and tells the tenant which bills to pay first."
GAME = "A guessing game against a sulky dragon who speaks only in rhyme."


@pytest.fixture
def label(embedder, test_cache):
    def label(*projects, pack="build-small"):
        pages = [
            Page(id=str(n), field="jam", page=n, title="A project", description=text, tags=tags)
            for n, (text, *tags) in enumerate(projects, 1)
        ]
        told = [page for page in pages if page.description]
        vectors = embedder.embed([page.description for page in told], "document")
        entries = [Entry(page, (), row[None], {}) for page, row in zip(told, vectors, strict=True)]
        likely = likely_tracks(entries, load_pack(pack), embedder, test_cache)
        return [*labelled(pages, load_pack(pack), likely)]

    return label


def tracks(pages):
    return [(page.track, page.track_inferred) for page in pages]


def test_variant_tags_give_the_track_and_goals(label):
    tags = ["Thousand Token Wood", "badge-off-brand", "off brand", "achievement:tinytitan"]
    (page,) = label([CHORE, *tags])
    assert (page.track, page.track_inferred, page.goals) == (
        "wood",
        False,
        ("offbrand", "tinytitan"),
    )


def test_tags_that_only_describe_the_technology_claim_nothing(label):
    (page,) = label([CHORE, "llama", "llama.cpp", "local-first", "agent", "demo"])
    assert page.goals == ()


def test_an_undeclared_track_is_inferred_and_marked(label):
    assert tracks(label([CHORE], [GAME], [""])) == [
        ("backyard", True),
        ("wood", True),
        (None, False),
    ]


def test_a_page_may_enter_both_tracks_and_a_placeholder_enters_none(label):
    pages = label([GAME, "track:wood", "track:backyard"], [CHORE, "track:[INSERT TRACK HERE]"])
    assert tracks(pages) == [("wood", False), ("backyard", True)]
    assert [page.tracks for page in pages] == [("wood", "backyard"), ()]


def test_a_track_named_in_the_text_outweighs_the_guess(label):
    assert tracks(label([f"{GAME} Built for Backyard AI."])) == [("backyard", True)]


def test_an_event_with_no_tracks_infers_none(label):
    assert tracks(label([GAME, "track:wood"], pack="generic")) == [(None, False)]
