import json
from datetime import UTC, date, datetime

import pytest

from almanac_contracts.errors import BadInputError, TooLargeError
from almanac_contracts.pages import Record
from almanac_index.sources import Remark, files, read_source, rows
from almanac_index.sources.harvest import MAX_JSON_DEPTH
from tests.index.sources.records import unlinked

TIDE = {"title": "Tide Teller", "description": "Reads tide tables aloud."}
LOOM = {"title": "Hum Loom", "description": "Turns a hum into a knitting chart."}
EVENT = {"name": "Spring Jam", "description": "A weekend by the sea."}
JUDGE = {"name": "Ada Quince", "about": "Judges things."}


def lines(*objects):
    return "".join(json.dumps(each) + "\n" for each in objects)


@pytest.mark.parametrize("name", ["a.jsonl", "A.JSON"])
@pytest.mark.parametrize(
    "content",
    [
        lines(TIDE, LOOM),
        "\ufeff" + lines(TIDE, LOOM).replace("\n", "\r\n\r\n"),
        json.dumps([TIDE, LOOM], indent=2),
        lines(TIDE, LOOM).encode("utf-16"),
        json.dumps({"title": "Our event", "projects": [TIDE, LOOM]}),
        json.dumps(EVENT | {"teamsAndWork": [TIDE, LOOM], "judges": [JUDGE]}),
        json.dumps({"count": 2, "results": [TIDE, LOOM]}),
        json.dumps({"data": {"hackathon": EVENT | {"entries": [TIDE, LOOM]}}}),
        json.dumps({"data": {"projects": {"edges": [{"node": TIDE}, {"node": LOOM}]}}}),
        json.dumps({"records": [{"fields": TIDE}, {"fields": LOOM}]}),
        json.dumps({"tide": TIDE, "loom": LOOM}),
        json.dumps(EVENT | {"projects": {"tide": TIDE, "loom": LOOM}}),
        json.dumps([EVENT | {"submissions": [TIDE]}, EVENT | {"submissions": [LOOM]}, EVENT]),
        lines(EVENT | {"projects": [TIDE, LOOM]}, EVENT | {"submissions": []}),
        json.dumps({"teams": [{"name": "Ada's", "project": each} for each in (TIDE, LOOM)]}),
        json.dumps(EVENT | {"tracks": [{"name": "Sea", "projects": [TIDE, LOOM]}]}),
        json.dumps([TIDE | {"members": [JUDGE], "related_projects": [LOOM]}, LOOM]),
        json.dumps([TIDE | {"winners": [{"name": "Ada"}]}, LOOM | {"hack": {"name": "Jam"}}]),
        lines(TIDE, {"Name": LOOM["title"], "About": LOOM["description"]}),
    ],
    ids=lambda content: "",
)
def test_every_layout_gives_the_same_records(read, name, content):
    assert read(name, content).records == (unlinked(**TIDE), unlinked(**LOOM))


def test_every_documented_key_is_read_and_others_are_ignored(read):
    full = TIDE | {
        "id": 7,
        "summary": "Tides, spoken",
        "url": "https://example.org/tide",
        "tags": ["sea", "voice"],
        "models": ["openai/whisper-tiny"],
        "event": "Harbour Jam",
        "winner": True,
        "likes": 3,
        "created_at": "2026-06-05T14:00:00+02:00",
    }
    (record,) = read("a.jsonl", lines(full | {"owner": "Someone", "status": "live"})).records
    assert record == unlinked(**full | {"id": "7"})
    assert record.created_at == datetime(2026, 6, 5, 12, tzinfo=UTC)


def test_nulls_are_absent_values(read):
    nulls = dict.fromkeys(Record.model_fields) | {"title": "None", "likes": float("nan")}
    harvest = read("a.jsonl", lines(nulls))
    assert (harvest.records, harvest.warnings) == ((unlinked(title="None"),), ())


def test_a_record_with_no_title_is_skipped_by_its_line(read):
    harvest = read("a.jsonl", lines(TIDE) + "\n" + lines({"title": " "}, LOOM))
    assert len(harvest.records) == 2
    assert harvest.skipped == (Remark("line 3", "no title"),)


@pytest.mark.parametrize(
    ("key", "value"),
    [("url", "javascript:alert(1)"), ("likes", "lots"), ("created_at", "soon"), ("tags", {"a": 1})],
)
def test_a_bad_value_is_reported_and_the_project_kept(read, key, value):
    harvest = read("a.jsonl", lines(TIDE | {key: value}))
    assert harvest.records == (unlinked(**TIDE),)
    assert harvest.warnings[0].where == "line 1"
    assert harvest.warnings[0].reason.startswith(f"{key} left out")


def test_text_stays_text_but_loses_what_cannot_be_shown(read):
    title = "<img src=x onerror=alert(1)> \x1b[31mCafe\u0301\x00\ud83d"
    description = "Inspiration\r\n\r\n\r\nAsk  ada@example.org\r\nWhat it does"
    (record,) = read("a.jsonl", lines({"title": title, "description": description})).records
    assert record.title == "<img src=x onerror=alert(1)> Café"
    assert record.description == "Inspiration\n\nAsk\nWhat it does"


def test_projects_that_share_an_id_are_all_kept_without_it(read):
    namesake = TIDE | {"description": LOOM["description"]}
    harvest = read("a.jsonl", lines(*(each | {"id": "x"} for each in (TIDE, LOOM, namesake))))
    assert harvest.records == (unlinked(**TIDE), unlinked(**LOOM), unlinked(**namesake))
    assert [warning.where for warning in harvest.warnings] == ["line 1", "line 2", "line 3"]


def test_like_records_with_no_id_are_both_kept(read):
    assert len(read("a.jsonl", lines(TIDE, TIDE)).records) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lines(TIDE) + '{"title": "Cut', r"a\.jsonl: line 2, .*unterminated string"),
        (lines(TIDE) + '{"title": "A"\n' + lines(LOOM), "starts on line 2"),
        (lines(TIDE) + '{"title": "A",}', "line 2.*a comma before the closing"),
        ("// exported\n" + lines(TIDE), "line 1.*// exported"),
        (lines(TIDE, "words"), "line 2 is not an object"),
        ('{"title": "A", "likes": ' + "9" * 5000 + "}", "line 1 holds a number too long"),
        (lines({"label": "A"}), 'no column is clearly the project\'s title.*"label"'),
        ('{"name": "jam", "resources": [{"path": "p.csv"}]}', 'keeps its rows in "p.csv"'),
    ],
    ids=range(8),
)
def test_a_broken_file_is_refused_with_its_line_and_cause(read, content, message):
    with pytest.raises(BadInputError, match=message):
        read("a.jsonl", content)


def test_a_missing_file_and_an_unknown_format_are_named(read, tmp_path):
    with pytest.raises(BadInputError, match=r"nowhere\.json: No such file"):
        read_source(str(tmp_path / "nowhere.json"))
    with pytest.raises(BadInputError, match=r"a\.json\.gz: not a \.csv"):
        read("a.json.gz", b"\x1f\x8b")


def nested(depth):
    return '{"title": "Deep", "extra": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"


def test_nesting_at_the_limit_is_read(read):
    assert read("a.json", nested(MAX_JSON_DEPTH)).records == (unlinked(title="Deep"),)


@pytest.mark.parametrize("depth", [MAX_JSON_DEPTH + 1, 1_000_000])
def test_nesting_past_the_limit_is_refused(read, depth):
    with pytest.raises(TooLargeError, match=f"more than {MAX_JSON_DEPTH} levels"):
        read("a.json", nested(depth))


def test_too_many_rows_or_bytes_are_refused(read, monkeypatch):
    monkeypatch.setattr(rows, "MAX_ROWS", 2)
    assert len(read("a.jsonl", lines(TIDE, LOOM)).records) == 2
    with pytest.raises(TooLargeError, match="more than 2 rows"):
        read("a.jsonl", lines(TIDE, LOOM, TIDE))
    monkeypatch.setattr(files, "MAX_SOURCE_BYTES", 10)
    with pytest.raises(TooLargeError, match="larger than"):
        read("a.jsonl", lines(TIDE))


def test_a_projects_json_gives_its_date_and_its_reduced_readmes(read):
    readme = (
        "# Tide Teller\n\nReads the tide tables aloud to people who swim at dawn.\n\n```\nx\n```"
    )
    app = 'import gradio as gr\ngr.Markdown("Hum a tune and get a knitting chart")'
    projects = [
        {"title": "Tide Teller", "readme_body": readme, "app_file_source": app},
        {"title": "Hum Loom", "readme_body": "", "app_file_source": app},
    ]
    harvest = read(
        "projects.json", json.dumps({"generated_at": "2026-06-07T08:00:00Z", "projects": projects})
    )
    assert (harvest.origin, harvest.as_of) == ("projects.json", date(2026, 6, 7))
    assert [record.description for record in harvest.records] == [
        "Reads the tide tables aloud to people who swim at dawn.",
        "Hum a tune and get a knitting chart",
    ]
