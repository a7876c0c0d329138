from dataclasses import replace
from pathlib import Path

import pytest

from almanac_contracts.errors import BadInputError, UnavailableError, UnknownFieldError
from almanac_contracts.pages import Record
from almanac_index.build.losses import SourceShrankError
from almanac_index.packs import load_pack
from tests.support.fields import BUILT_IDEA, RECORDS, write_records

MAPPED_COLUMNS = Path(__file__).parents[2] / "data" / "faults" / "mapped-columns.csv"
INVOICES = [
    Record(id=str(n), title=f"Invoice {n}", description=f"Bill for {n} crates of apples, now due.")
    for n in range(1, 21)
]


class Listening:
    """The real embedder, with a note of what it was asked to embed."""

    def __init__(self, embedder):
        self.identity, self._embed, self.texts = embedder.identity, embedder.embed, []

    def embed(self, texts, kind):
        self.texts += texts
        return self._embed(texts, kind)


def test_a_refresh_counts_what_changed_and_embeds_only_new_text(builder, library):
    kept = "Counts the ducks on a village pond from a webcam every single morning."
    ducks = Record(title="Ducks", description=kept)
    builder.build("fair", [*RECORDS, ducks])
    listening = Listening(builder.embedder)
    added = "It also tells the parish council when a heron has come to visit."
    summary = replace(builder, embedder=listening).build(
        "fair",
        [
            Record(title="Tide Clock", description="Tells surfers when the tide turns today."),
            ducks.model_copy(update={"description": f"{kept} {added}"}),
            RECORDS[0].model_copy(update={"likes": 9}),
            *RECORDS[2:],
        ],
    )
    assert (summary.added, summary.changed, summary.removed, summary.unchanged) == (1, 2, 1, 10)
    assert "Removed: Night Tales (page 2)." in summary.describe()
    assert any(added in text for text in listening.texts)
    assert kept not in listening.texts
    assert not any(r.description in text for r in RECORDS for text in listening.texts)
    field = library.open("fair")
    assert [page.page for page in field.pages()] == [1, *range(3, 15)]
    assert (field.page(1).likes, field.page(14).title) == (9, "Tide Clock")


def test_a_refreshed_field_gives_the_verdict_of_one_built_afresh(builder, library):
    builder.build("grown", RECORDS[:8])
    builder.build("grown", RECORDS)
    builder.build("fresh", RECORDS)
    grown, fresh = (library.open(name).check(BUILT_IDEA) for name in ("grown", "fresh"))
    assert grown.overlap == pytest.approx(fresh.overlap, abs=1e-3)
    assert [match.page for match in grown.echoes] == [match.page for match in fresh.echoes] == [1]


def test_only_web_links_are_kept(builder, library):
    links = ["https://example.org/a", "javascript:alert(1)", "data:text/html,x", "file:///etc"]
    builder.build("fair", [Record(title=f"P{n}", url=url) for n, url in enumerate(links)])
    assert [page.url for page in library.pages("fair")] == [links[0], None, None, None]


@pytest.mark.parametrize(
    "shrunk",
    [[], RECORDS[:3], [Record(title=record.title) for record in RECORDS]],
    ids=["empty", "much smaller", "descriptions lost"],
)
def test_a_source_that_shrank_replaces_a_field_only_by_force(builder, shrunk):
    good = builder.build("fair", RECORDS).field
    with pytest.raises(SourceShrankError, match="--force"):
        builder.build("fair", shrunk)
    assert builder.store.current("fair") == good.build
    assert builder.build("fair", shrunk, force=True).field.pages == len(shrunk)


@pytest.mark.parametrize("with_ids", [False, True], ids=["no ids", "ids that both count from 1"])
def test_the_wrong_file_is_refused_however_much_it_brings(builder, with_ids):
    ids = [str(n) if with_ids else None for n in range(1, 13)]
    records = [r.model_copy(update={"id": id_}) for r, id_ in zip(RECORDS, ids, strict=True)]
    good = builder.build("fair", records).field
    for wrong in (INVOICES[:8], INVOICES, [*records[7:], *INVOICES[12:]]):
        with pytest.raises(SourceShrankError, match=r"of the 12 pages.*Receipt Reader \(page 1\)"):
            builder.build("fair", wrong)
    assert builder.store.current("fair") == good.build
    assert builder.build("fair", records[6:]).removed == 6


def test_a_field_of_a_few_pages_is_guarded_too(builder):
    builder.build("fair", RECORDS[:3])
    with pytest.raises(SourceShrankError, match="2 of the 3 pages"):
        builder.build("fair", [RECORDS[0], *INVOICES])


def test_the_column_mapping_is_kept_and_changed_part_by_part(builder):
    def stored():
        return builder.store.open("fair").pages()

    source = str(MAPPED_COLUMNS)
    builder.index(source, "fair", columns=["description=What problem do you solve?", "url="])
    first = stored()
    assert not any(page.url or "555-0101" in page.model_dump_json() for page in first)
    builder.rebuild("fair")
    assert builder.index(source, "fair").unchanged == 12
    builder.index(source, "fair", columns=["summary=", "url=Link"])
    assert [page.description for page in stored()] == [page.description for page in first]
    assert all(page.url and not page.summary for page in stored())


def test_a_refresh_keeps_the_pack_and_the_privacy_unless_told_otherwise(builder):
    pack = load_pack("build-small")
    assert builder.build("plain", RECORDS[:2]).field.title == "plain"
    builder.build("fair", RECORDS[:2], pack=pack, private=True)
    refreshed = builder.build("fair", RECORDS[:3]).field
    assert (refreshed.title, refreshed.private) == (pack.name, True)
    assert not builder.rebuild("fair", private=False).field.private


def test_the_summary_says_what_was_skipped_and_progress_runs_to_its_end(builder, tmp_path):
    source = tmp_path / "fair.jsonl"
    write_records(source, [record.model_copy(update={"id": "same"}) for record in RECORDS[:3]])
    stages = {}
    watched = replace(builder, progress=lambda stage, *steps: stages.update({stage: steps}))
    summary = watched.index(str(source), "fair")
    assert [tally.count for tally in summary.skipped] == [2]
    assert summary.skipped[0].reason in summary.describe()
    assert summary.field.source == "fair.jsonl"
    assert {"Embedding passages", "Storing the field"} <= set(stages)
    assert all(done == total for done, total in stages.values())


def test_an_embedder_that_fails_halfway_leaves_the_field_as_it_was(builder):
    good = builder.build("fair", RECORDS[:2]).field
    failing = Listening(builder.embedder)

    def embed(texts, kind):
        raise UnavailableError("The embedder is down.")

    failing.embed = embed
    with pytest.raises(UnavailableError):
        replace(builder, embedder=failing).build("fair", RECORDS)
    assert builder.store.current("fair") == good.build
    assert builder.build("fair", RECORDS).added == 10


@pytest.mark.parametrize("name", ["", "../up", "Upper", "a b", "a,b", "a" * 65, "new\n"])
def test_a_bad_name_is_refused_before_anything_is_written(builder, home, name):
    with pytest.raises(BadInputError, match="lower-case letters"):
        builder.build(name, RECORDS)
    assert not list(home.iterdir())


def test_a_field_that_does_not_exist_is_neither_rebuilt_nor_removed(builder):
    for act in (builder.rebuild, builder.remove):
        with pytest.raises(UnknownFieldError):
            act("nowhere")
