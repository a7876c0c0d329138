import hashlib
import json

import pytest
from typer.testing import CliRunner

from almanac_cli.main import build_cli
from almanac_contracts.fields import DEFAULT_FIELD
from almanac_contracts.pages import Record
from almanac_gateway.wiring import Wiring
from almanac_search.export import export_field
from tests.support.fields import RECORDS, write_records


@pytest.fixture
def almanac(monkeypatch, home, embedder, test_cache):
    """Runs a command on the embedder that is already loaded, and returns its standard output."""
    monkeypatch.setattr(Wiring, "embedder", embedder)
    (home / "cache").symlink_to(test_cache)

    def run(*arguments):
        result = CliRunner().invoke(build_cli(), list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


def test_an_organiser_indexes_lists_and_removes_a_field(almanac, builder, tmp_path):
    builder.build(DEFAULT_FIELD, RECORDS[:1])
    source = write_records(tmp_path / "fair.jsonl", RECORDS[:3])
    assert "3 added" in almanac("index", source, "--field", "fair", "--private")
    assert json.loads(almanac("index", source, "--field", "fair", "--json"))["unchanged"] == 3
    pages = json.loads(almanac("projects", "--field", "fair", "--json"))
    assert [(p["field"], p["page"], p["url"]) for p in pages] == [
        ("fair", n, None) for n in (1, 2, 3)
    ]
    assert len({page["id"] for page in pages}) == 3
    assert "fair (private)" in almanac("fields")
    almanac("index", "--field", "fair", "--public")
    assert "private" not in almanac("fields")
    almanac("fields", "--remove", "fair")
    assert [info["name"] for info in json.loads(almanac("fields", "--json"))] == [DEFAULT_FIELD]


def test_a_title_is_only_text_in_a_terminal(almanac, builder):
    builder.build("fair", [Record(title="[bold]Loud[/red]\x1b[2J")])
    shown = almanac("projects", "--field", "fair")
    assert "[bold]Loud[/red]" in shown
    assert "\x1b" not in shown


def test_an_export_has_the_vectors_and_can_be_indexed_again(almanac, builder, library, tmp_path):
    builder.build("fair", [*RECORDS[:3], Record(title="Brouillon vidé")])
    almanac("export", tmp_path, "--field", "fair")
    projects = (tmp_path / "projects.json").read_bytes()
    index = json.loads((tmp_path / "project_index.json").read_bytes())
    assert (index["schema_version"], index["document_count"]) == (2, 3)
    assert index["snapshot_digest"] == hashlib.sha256(projects).hexdigest()
    assert index["embedding"]["model_repo"] == "sentence-transformers/all-MiniLM-L6-v2"
    assert (index["embedding"]["dimensions"], index["embedding"]["build_source"]) == (384, "local")
    first = library.field("fair").entries()[0]
    assert index["documents"][0]["project_id"] == json.loads(projects)["projects"][0]["id"]
    assert index["documents"][0]["vector"] == pytest.approx(first.vectors[0], abs=1e-7)
    assert "4 unchanged" in almanac("index", tmp_path / "projects.json", "--field", "fair")


def test_an_export_names_a_gguf_and_its_repository_apart(builder, library, tmp_path):
    builder.build("fair", RECORDS[:1])
    field = library.field("fair")
    info = field.info.model_copy(update={"embedder": "org/model-GGUF:model-Q8_0.gguf#0a1b2c3d"})
    field.manifest = field.manifest.model_copy(update={"info": info})
    embedding = json.loads(export_field(field, tmp_path)[1].read_bytes())["embedding"]
    assert (embedding["model_repo"], embedding["model_file"]) == (
        "org/model-GGUF",
        "model-Q8_0.gguf",
    )
    assert embedding["runtime"].startswith("llama.cpp")


def test_a_dry_run_shows_what_would_be_read_and_loads_no_model(
    almanac, monkeypatch, home, tmp_path
):
    monkeypatch.setattr(Wiring, "embedder", None)
    source = tmp_path / "fair.csv"
    source.write_text("Title,Description,Status\nKite Log,Logs kites.,\nHalf,Not yet.,Draft\n")
    shown = json.loads(almanac("index", source, "--field", "fair", "--dry-run", "--json"))
    (page,) = shown["pages"]
    assert page | {"id": ""} == {
        "id": "", "title": "Kite Log", "url": None, "tags": [], "text": "Logs kites."
    }  # fmt: skip
    assert [set(remark) for remark in shown["skipped"]] == [{"where", "reason"}]
    assert "Pages: 1. Skipped: 1." in almanac("index", source, "--field", "fair", "--dry-run")
    assert not list(home.glob("fields/*"))
