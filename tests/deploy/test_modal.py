"""The Modal app's function bodies, run here. Only the trips to Modal are replaced."""

import importlib.util
import pickle
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.fields import BUILT_IDEA, RECORDS, write_records
from tests.support.models import MINILM


def shipped(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.filterwarnings("ignore:.*executing locally")
def test_a_build_on_modal_is_mapped_over_batches_and_comes_home(
    library, home, test_cache, tmp_path, monkeypatch, capsys
):
    path = Path(__file__).parents[2] / "deploy/modal/index.py"
    spec = importlib.util.spec_from_file_location("modal_index", path)
    app = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(app)
    embed_batch, assemble_field, mapped = app.embed_batch, app.assemble_field, []

    def map_here(batches, kwargs):
        mapped.extend(batches)
        return (shipped(embed_batch.local(batch, **kwargs)) for batch in batches)

    app.TEXTS_A_CONTAINER = 8
    app.embed_batch = SimpleNamespace(map=map_here)
    app.assemble_field = SimpleNamespace(
        remote=lambda *arguments: shipped(assemble_field.local(*shipped(arguments)))
    )
    monkeypatch.setenv("ALMANAC_EMBED_MODEL", MINILM)
    (home / "cache").symlink_to(test_cache)

    app.main(write_records(tmp_path / "fair.jsonl", RECORDS[1:]), "fair")
    assert len(mapped) > 1
    app.main(write_records(tmp_path / "fair.jsonl", RECORDS), "fair")
    assert "1 added, 0 changed, 0 removed, 11 unchanged" in capsys.readouterr().out
    field = library.field("fair")
    assert field.check(BUILT_IDEA).echoes[0].page == 12
    assert field.manifest.provenance.modal_app == "almanac-index"
