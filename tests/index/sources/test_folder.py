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
        },
    )
    harvest = read_source(str(tmp_path))
    assert [record.id for record in harvest.records] == ["fits"]
    assert [(skip.where, skip.reason) for skip in harvest.skipped] == [
        ("huge.md", "larger than 1 MB"),
        ("notepad.md", "not UTF-8 text; save it as UTF-8"),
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
