import pytest

from almanac_contracts.errors import BadInputError
from tests.index.sources.records import unlinked


@pytest.mark.parametrize(
    ("heading", "cell", "reason"),
    [
        ("Status", "Draft", "draft"),
        ("status", "WITHDRAWN by team", "withdrawn"),
        ("State", "marked_spam", "spam"),
        ("Entry Status", "Not submitted", "unpublished"),
        ("isHidden", "TRUE", "hidden"),
        ("Published", "no", "unpublished"),
        ("Project Status", "Not spam", None),
        ("Status", "no longer a draft", None),
        ("Status", "Unhidden", None),
        ("Draft", "false", None),
        ("Published", "", None),
        ("Status", "1", None),
    ],
)
def test_an_entry_that_was_not_meant_to_be_seen_is_reported(read, heading, cell, reason):
    harvest = read("a.csv", f"Title,{heading}\nTide Reader,{cell}\n")
    assert [skip.reason for skip in harvest.skipped] == [reason] * bool(reason)
    assert len(harvest.records) == (not reason)


@pytest.mark.parametrize(
    ("heading", "cell"),
    [("Contact", "Ada"), ("Mobile", ""), ("Timestamp", ""), ("How do we reach you?", "555-0101")],
)
def test_a_name_on_a_form_about_people_is_not_the_title(read, heading, cell):
    with pytest.raises(BadInputError, match='--column "title=COLUMN"'):
        read("a.csv", f"{heading},Name,Description\n{cell},Ada Quince,Reads tides\n")


@pytest.mark.parametrize(
    "heading", ["What's your app called?", "Name of the project", "2. Hack name (be brief) *"]
)
def test_a_form_s_question_gives_the_title_and_an_empty_answer_never_the_name(read, heading):
    harvest = read("a.csv", f"Name,{heading},What does it do?\nAda,Tides,Reads\nBob,,Knits\n")
    assert harvest.records == (unlinked(title="Tides", description="Reads"),)
    assert [skip.reason for skip in harvest.skipped] == ["no title"]


def test_the_names_in_a_row_s_other_columns_are_removed_from_its_text(read):
    table = (
        "Title,First name,Last name,Team members,Description\n"
        'Tides,Ada,Quince,"Bob Wren, crew_7",Ada Quince and Bob Wren (crew_7) read tides.\n'
    )
    (record,) = read("a.csv", table).records
    assert record.description == "and () read tides."


def test_a_page_links_to_the_entry_then_its_code_then_its_demo(read):
    table = (
        "Title,Demo URL,Video URL,GitHub repo,Devfolio link\n"
        "A,d.org/a,v.org/a,c.org/a,p.org/a\nB,d.org/b,v.org/b,c.org/b,soon\n"
        "C,d.org/c,v.org/c,github.com/ada,\nD,,v.org/d,,\n"
    )
    urls = [record.url for record in read("a.csv", table).records]
    assert urls == ["https://p.org/a", "https://c.org/b", "https://d.org/c", None]


def test_a_column_of_prose_that_is_not_read_is_named(read):
    table = "Title,Summary,Our story\nA,Reads tides,We swim at dawn and our hands are cold.\n"
    assert [warning.where for warning in read("a.csv", table).warnings] == ['column "Our story"']
    assert read("a.csv", table, columns=["description=Our story"]).warnings == ()
