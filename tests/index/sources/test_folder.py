import pytest

from almanac_contracts.limits import MAX_DOCUMENT_BYTES
from almanac_index.sources import read_source

TIDES = "Reads the tide tables aloud to people who swim at dawn."
APP = 'import gradio as gr\ngr.Markdown("Hum a tune and get a knitting chart")'


def lay_out(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)


def test_each_file_or_folder_with_a_readme_is_a_project(tmp_path):
    lay_out(
        tmp_path,
        {
            "README.md": "All the entries of our jam.",
            "tide-teller.md": TIDES,
            "2025/loom/readme.md": "---\ntitle: Hum Loom\napp_file: src/ui.py\n---\n",
            "2025/loom/src/ui.py": APP,
            "2025/loom/src/README.md": "Part of the same project.",
            ".git/README.md": "Hidden.",
        },
    )
    harvest = read_source(str(tmp_path))
    assert [(record.id, record.title, record.description) for record in harvest.records] == [
        ("tide-teller", "Tide Teller", TIDES),
        ("2025/loom", "Hum Loom", "Hum a tune and get a knitting chart"),
    ]
    assert [skip.where for skip in harvest.skipped] == ["README.md"]


def test_an_unreadable_readme_is_reported_and_the_rest_are_read(tmp_path):
    lay_out(
        tmp_path,
        {
            "fits.md": TIDES.ljust(MAX_DOCUMENT_BYTES),
            "huge.md": TIDES.ljust(MAX_DOCUMENT_BYTES + 1),
            "notepad.md": TIDES.encode("utf-16"),
            "picture.md": b"\x89PNG\r\n\x1a\n\0\0",
        },
    )
    harvest = read_source(str(tmp_path))
    assert [record.id for record in harvest.records] == ["fits", "notepad"]
    assert [(skip.where, skip.reason) for skip in harvest.skipped] == [
        ("huge.md", "larger than 1 MB"),
        ("picture.md", "it is not text that can be read. Save it as UTF-8."),
    ]


def test_nothing_outside_the_folder_is_read(tmp_path):
    entries = tmp_path / "entries"
    lay_out(tmp_path, {"private.py": APP, "private.md": TIDES})
    lay_out(entries, {"a/README.md": "---\napp_file: ../../private.py\n---\n", "b/README.md": ""})
    (entries / "b/app.py").symlink_to(tmp_path / "private.py")
    (entries / "c.md").symlink_to(tmp_path / "private.md")
    harvest = read_source(str(entries))
    assert [record.description for record in harvest.records] == ["", ""]
    assert [skip.where for skip in harvest.skipped] == ["c.md"]


def test_tracks_and_years_are_opened_and_a_project_s_own_folders_are_not(tmp_path):
    names = [
        *("2025/README.md", "2025/sea/README.md", "2025/sea/a/README.md", "2025/sea/b/README.md"),
        *("Track C/README.md", "Track C/c.md", "Track C/d.md", "loose/e.md"),
        *("f/README.md", "f/frontend/README.md", "f/backend/README.md", "f/NOTES.md"),
        *("g/README.md", "g/main.py", "g/one/README.md", "g/two/README.md"),
        *("h/main.py", "i.pdf", "TEMPLATE.md"),
    ]
    lay_out(tmp_path, dict.fromkeys(names, TIDES) | {"j.md": "---\ndraft: true\n---\nKnits."})
    harvest = read_source(str(tmp_path))
    assert [record.title for record in harvest.records] == list("ABCDFGE")
    assert {record.description for record in harvest.records} == {TIDES}
    assert {skip.where for skip in harvest.skipped} == {
        *("2025/README.md", "2025/sea/README.md", "Track C/README.md"),
        *("g/one/README.md", "g/two/README.md", "h", "i.pdf", "TEMPLATE.md", "j.md"),
    }


ANSWERS = {"Tide Reader": TIDES, "Hum Loom": "Knits a tune.", "Bell Map": "Maps church bells."}


@pytest.mark.parametrize(
    "form",
    [
        "# Spring Jam Entry\n\n## Project name\nKeep it short.\n{title}\n\n## Who are you?\n"
        "{who}\n\n## The big idea\nSay it in a line or two, please.\n{text}\n",
        "# Spring Jam 2026 - {title}\n\n**Team members:** {who}\n\n> Say what it does.\n\n{text}\n",
        "**Project title:** {title}\n\n**Your name**\n{who}\n\n**Description**\n{text}\n",
        "# [Your project name]\n\n### Title\n\n`{title}`\n\n### Participants\n\n#### {who}\n\n"
        "Likes tea.\n\n### Summary\n\n{text}\n\n- [x] I accept the code of conduct\n",
        "Title: {title}\nName: {who}\nEmail: a@example.org\n\n{text}\n",
    ],
    ids=range(5),
)
def test_entries_in_a_form_keep_only_their_own_answers(tmp_path, form):
    people = ["Ada Quince", "Bob Wren", "Cy Moss"]
    for number, (who, (title, text)) in enumerate(zip(people, ANSWERS.items(), strict=True)):
        lay_out(tmp_path, {f"{number}.md": form.format(title=title, text=text, who=who)})
    assert {r.title: r.description for r in read_source(str(tmp_path)).records} == ANSWERS
