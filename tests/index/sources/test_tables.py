import csv
import io
import zipfile
from collections import Counter
from datetime import UTC, date, datetime

import pytest
from openpyxl import Workbook

from almanac_contracts.errors import BadInputError, TooLargeError
from almanac_contracts.pages import Links
from almanac_index.sources.harvest import MAX_SOURCE_BYTES
from tests.index.sources.records import unlinked

ROWS = [
    ["Project Name", "Tagline", "Tags", "Votes"],
    ["Café Compass", 'Finds "quiet", warm cafés; fast', "audio, maps", "1,204"],
    ["Tide Teller", "Reads tide tables aloud", "", "7"],
]
RECORDS = (
    unlinked(
        title="Café Compass",
        summary='Finds "quiet", warm cafés; fast',
        tags=("audio", "maps"),
        likes=1204,
    ),
    unlinked(title="Tide Teller", summary="Reads tide tables aloud", likes=7),
)


def delimited(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", delimited(ROWS)),
        ("a.tsv", delimited(ROWS, "\t")),
        ("a.csv", "\ufeffsep=;\r\n" + delimited(ROWS, ";")),
        ("a.csv", delimited([["Project"], [], *ROWS, ["", ""], ["Total", "", "", "1211"]])),
        ("a.csv", delimited([[" PROJECT_NAME ", "tagline", "TAGS", "votes"], *ROWS[1:]])),
        ("a.csv", delimited([*ROWS[:2], ROWS[0], ROWS[2]])),
        ("a.xlsx", workbook(Entries=ROWS)),
        ("a.xlsx", workbook(Judges=[["Name"], ["A Judge"]], Entries=[["Spring jam"], [], *ROWS])),
        ("a.xlsx", workbook(Monday=ROWS[:2], Tuesday=[ROWS[0], ROWS[2]])),
        ("a.csv", delimited(ROWS).encode("cp1252")),
        ("a.csv", delimited(ROWS).replace("\r\n", "\r")),
        ("a.txt", delimited(ROWS, "\t").encode("utf-16")),
        ("a.xlsx", workbook(Workshops=[["Title", "Abstract"], ["Git", "Learn it"]], All=ROWS)),
        ("a.xlsx", workbook(A=ROWS[:2], B=[["Title", "Pitch", "Likes"], [*ROWS[2][:2], 7]])),
    ],
    ids=range(14),
)
def test_a_table_reads_the_same_however_it_was_saved(read, name, content):
    harvest = read(name, content)
    assert (harvest.records, harvest.warnings) == (RECORDS, ())


def test_a_workbook_s_typed_cells_are_read(read):
    rows = [["id", "title", "winner", "date"], [12.0, 2048, True, date(2026, 6, 3)]]
    (record,) = read("a.xlsx", workbook(Entries=rows)).records
    june = datetime(2026, 6, 3, tzinfo=UTC)
    assert record == unlinked(id="12", title="2048", winner=True, created_at=june)


def test_other_columns_can_be_mapped_joined_or_left_out(read):
    rows = [["Nom", "Pourquoi", "Quoi", "Link"], ["Marée", "On nage.", "Lit l'heure.", "a.org/x"]]
    mapping = ["title=nom", "description=Pourquoi", "description=Quoi", "url="]
    (record,) = read("a.csv", delimited(rows), columns=mapping).records
    assert record == unlinked(title="Marée", description="On nage.\nLit l'heure.")


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        (["titel=Tagline"], "PART is one of title"),
        (["summary=Blurb"], 'no column "Blurb".*"Votes"'),
    ],
)
def test_a_wrong_mapping_lists_the_choices(read, mapping, message):
    with pytest.raises(BadInputError, match=message):
        read("a.csv", delimited(ROWS), columns=mapping)


def test_a_name_beside_an_email_address_is_not_taken_for_the_title(read):
    table = delimited([["Name", "E-mail", "Description"], ["Ada", "a@example.org", "Reads tides"]])
    with pytest.raises(BadInputError, match='--column "title=COLUMN"'):
        read("a.csv", table)


def test_a_table_that_describes_nothing_says_how_to_map_it(read):
    (warning,) = read("a.csv", "Title,Gist\nTide Teller,Reads tides\n").warnings
    assert '--column "description=COLUMN"' in warning.reason


def test_an_unclosed_quote_is_refused_rather_than_swallowing_rows(read):
    with pytest.raises(BadInputError, match=r"line 2 has a stray or unclosed quotation mark"):
        read("a.csv", 'title,summary\nA,"Reads tides\nB,Knits\n')


def test_an_unquoted_comma_is_reported(read):
    (warning,) = read("a.csv", "title,summary\nA,Reads tides, aloud\n").warnings
    assert warning.where == "line 2"
    assert "more cells than the header" in warning.reason


@pytest.mark.parametrize(
    ("written", "days"),
    [
        (["03/06/2026", "21/06/2026"], [date(2026, 6, 3), date(2026, 6, 21)]),
        (["06/03/2026 9:00 PM", "06/21/2026"], [date(2026, 6, 3), date(2026, 6, 21)]),
        (["03.06.2026"], [date(2026, 6, 3)]),
        (["3 June 2026", "2026/06/03", "46176", "1780444800000"], [date(2026, 6, 3)] * 4),
    ],
)
def test_dates_are_read_in_the_order_that_their_column_shows(read, written, days):
    table = delimited([["title", "date"], *(["A", each] for each in written)])
    assert [record.created_at.date() for record in read("a.csv", table).records] == days


def test_a_date_that_could_be_either_way_round_is_not_guessed(read):
    harvest = read("a.csv", "title,summary,date\nA,Reads tides,03/06/2026\n")
    assert harvest.records[0].created_at is None
    assert "write YYYY-MM-DD" in harvest.warnings[0].reason


PERSON = ["Wilhelmina", "Quince", "wq@example.org"]
WRITE_UP = "Inspiration\n\nWe swim.\n\nWhat it does\n\nReads tides aloud."


def submission(number):
    return f"https://jam.devpost.com/submissions/{number}-entry"


def test_devpost_s_export_gives_visible_projects_and_no_personal_column(read):
    header = [
        *("Project Title", "Submission Url", "Project Status", "Project Created At"),
        *("About The Project", '"Try it out" Links', "Built With", "Submitter First Name"),
        *("Submitter Last Name", "Submitter Email", "..."),
    ]
    rest = [
        "04/07/2023 19:38:34",
        WRITE_UP,
        "https://example.org/~quince",
        "python, flask",
        *PERSON,
    ]
    rows = [
        ["Tide Teller", submission(1), "Submitted (Gallery/Visible)", *rest, *PERSON],
        ["Untitled", "", "Draft", *rest],
        ["Shy", submission(3), "Submitted (Hidden)", *rest],
    ]
    harvest = read("export.csv", delimited([header, *rows]))
    assert harvest.records == (
        unlinked(
            id="devpost:1",
            links=Links(outlines=("devpost.com/-",)),
            title="Tide Teller",
            description=WRITE_UP,
            url=submission(1),
            tags=("python", "flask"),
            created_at=datetime(2023, 4, 7, 19, 38, 34, tzinfo=UTC),
        ),
    )
    assert Counter(skip.reason for skip in harvest.skipped) == {"draft": 1, "hidden": 1}
    assert harvest.warnings == ()


def test_devpost_s_older_export_has_a_row_for_each_prize(read):
    header = [
        *("Opt-in prize", "Submission Title", "Submission Url", "Submission Tagline"),
        *("Plain Description", "Submitter First Name", "Submitter Last Name", "Submitter Email"),
    ]
    rows = [
        [prize, "Tide Teller", submission(number), "Tides, spoken", WRITE_UP, *PERSON]
        for prize, number in [("Best Sound", 1), ("", 2), ("Best Sea Hack", 1)]
    ]
    records = read("export.csv", delimited([header, *rows])).records
    assert [(record.id, record.tags) for record in records] == [
        ("devpost:1", ("Best Sound", "Best Sea Hack")),
        ("devpost:2", ()),
    ]
    assert "Quince" not in str(records)


def test_a_workbook_that_expands_hugely_is_refused_before_it_is_unpacked(read):
    packed = io.BytesIO(workbook(Entries=ROWS))
    with (
        zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet2.xml", "w") as member,
    ):
        for _ in range(MAX_SOURCE_BYTES >> 20):
            member.write(b" " * 2**20)
    with pytest.raises(TooLargeError, match="unpacks to more than"):
        read("a.xlsx", packed.getvalue())


@pytest.mark.parametrize("content", [b"title\nA\n", workbook(Entries=ROWS)[:900]], ids=range(2))
def test_a_damaged_workbook_is_named_as_one(read, content):
    with pytest.raises(BadInputError, match=r"not a readable \.xlsx"):
        read("a.xlsx", content)


def test_whatever_is_not_read_of_a_workbook_is_reported(read):
    scores = [["Project", "Score"], ["Tide Teller", 9]]
    harvest = read("a.xlsx", workbook(Entries=[["Made on", "Monday"], *ROWS], Scores=scores))
    assert harvest.records == RECORDS
    assert [skip.where for skip in harvest.skipped] == ["Entries row 1", "sheet Scores"]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_rows_between_two_stray_quotes_are_not_swallowed(read, delimiter):
    table = 'title|summary|tags\nA|"Reads tides|sea\nB|Knits|wool\nC|Fits a 7"|tablet\n'
    with pytest.raises(BadInputError, match="line 2 has a stray"):
        read("a.csv", table.replace("|", delimiter))


def test_a_cell_of_several_lines_with_commas_is_one_cell(read):
    story = "Reads tides, aloud\nSaves 1,000 steps\nKnits,too"
    (record,) = read("a.csv", delimited([["title", "description"], ["A", story]])).records
    assert record.description == story


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_table_with_no_header_is_read_by_column_numbers(read, delimiter):
    rows = [
        ["Tide Teller", "Reads the tide tables, aloud, to swimmers", "Track"],
        ["2", "Knits a scarf from any tune that you hum", "Wool"],
    ]
    with pytest.raises(BadInputError, match=r'no header row.*1 "Tide Teller", 2 "Reads.*title=1'):
        read("a.csv", delimited(rows, delimiter))
    harvest = read("a.csv", delimited(rows, delimiter), columns=["title=1", "summary=2"])
    assert [[record.title, record.summary] for record in harvest.records] == [r[:2] for r in rows]
