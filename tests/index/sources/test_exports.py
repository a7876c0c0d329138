"""Files in the shapes that event platforms and organisers really write."""

from pathlib import Path

import pytest

from almanac_contracts.errors import BadInputError
from almanac_index.sources import read_source

FAULTS = Path(__file__).parents[2] / "data" / "faults"


def records(name, **options):
    return read_source(str(FAULTS / name), **options).records


@pytest.mark.parametrize(
    ("name", "titles"),
    [
        ("reused-ids.csv", "Tide Caller,Kiln Diary,Bench Finder,Hive Scale,Frost Bell"),
        ("data-package.json", "Loom Cards,Stamp Sleuth,Bell Atlas"),
        ("form-readmes", "Chorus Coach,Lost Mitten,Ferry Watch,Pantry Clock,Seed Swap"),
        ("event-wrapper.json", "A,B"),
        ("uneven-sheets.xlsx", "A,B,C"),
        ("track-folders", "beta,gamma,alpha"),
        ("mixed-keys.jsonl", "A,B,C,D"),
        ("form-with-names.csv", "Tide Reader"),
    ],
)
def test_every_entry_becomes_a_page_with_its_text(name, titles):
    found = records(name)
    assert [record.title for record in found] == titles.split(",")
    assert all(record.summary or record.description for record in found)


def test_a_data_package_gives_the_whole_text_and_not_its_excerpt():
    assert records("data-package.json")[0].description.endswith("it would have woven.")


def test_a_form_s_prompts_and_handles_are_left_out():
    chorus, *others = records("form-readmes")
    assert (chorus.url, *chorus.description.split("\n\n")) == (
        "https://code.example.com/chorus",
        "Plays the other three voices of a hymn while a singer practises the fourth.",
        "Inspiration",
        "Our altos could never come to rehearsal.",
    )
    assert not any(words in str(others) for words in ("crew", "handles", "judges", "Submission"))


def test_desired_prizes_are_tags():
    assert "[WORKSHOP] Best Gadget - Example Jam" in records("desired-prizes.csv")[1].tags


def test_a_page_links_to_its_platform():
    urls = [record.url for record in records("platform-link.csv")]
    assert urls == [f"https://dorahacks.example/buidl/{number}" for number in (301, 302, 303)]


def test_a_markdown_list_gives_each_entry_its_link_and_no_handle():
    found = records("entry-list.md")
    assert [record.url.removeprefix("https://code.example.com/") for record in found] == [
        *("crew-1/compost", "shared/pull/4", "crew-2/locks"),
        *("crew-4/heap", "shared/pull/4", "crew-6/umbrella"),
    ]
    assert found[5].title == "Star Chart Umbrella"
    assert "example-crew" not in str(found)


def test_a_file_with_no_header_loses_no_project():
    with pytest.raises(BadInputError, match="no header row"):
        records("no-header.csv", columns=["title=Moth Lamp"])
    assert len(records("no-header.csv", columns=["title=1", "description=2", "url=3"])) == 4


def test_a_stray_quote_is_named_by_its_line():
    with pytest.raises(BadInputError, match="line 2 has a stray"):
        records("stray-quote.tsv")


def test_a_contact_in_a_column_that_is_read_reaches_no_page():
    assert not any(words in str(records("mapped-columns.csv")) for words in ("555", "Entrant"))
