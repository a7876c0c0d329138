"""The Modal apps' images, and their function bodies run here. Only the trips are replaced."""

import ast
import importlib.util
import pickle
from types import SimpleNamespace
from unittest.mock import create_autospec

import modal
import pytest

from almanac_cli.training.lora.recipe import MAX_RANK
from almanac_contracts.errors import BadInputError
from tests.deploy.imports import EXTRAS, packages_needed_by
from tests.support.fields import BUILT_IDEA, RECORDS, write_records
from tests.support.lab import ROOT
from tests.support.models import MINILM


def load(name):
    spec = importlib.util.spec_from_file_location(name, ROOT / f"deploy/modal/{name}.py")
    app = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(app)
    return app


@pytest.fixture
def image(monkeypatch):
    """Records the steps of an image, each checked against Modal's signature."""
    image = create_autospec(modal.Image, instance=True)
    for step in ("apt_install", "env", "add_local_file", "pip_install_from_pyproject"):
        getattr(image, step).return_value = image
    image.add_local_python_source.return_value = modal.Image.debian_slim()
    monkeypatch.setattr(modal.Image, "debian_slim", lambda **_: image)
    return image


@pytest.mark.parametrize("name", ["index", "train"])
def test_an_image_has_the_packages_that_its_functions_import(name):
    app = load(name)
    tree = ast.parse((ROOT / f"deploy/modal/{name}.py").read_text())
    remote = [part for part in tree.body if getattr(part, "name", "") != "main"]
    imports = [node for part in remote for node in ast.walk(part) if type(node) is ast.ImportFrom]
    names = [f"{node.module}.{alias.name}" for node in imports for alias in node.names]
    assert set(app.PACKAGES) == packages_needed_by(*names)
    # Modal passes over an unknown extra, and would look for one that names others on PyPI.
    assert not [line for extra in app.EXTRAS for line in EXTRAS[extra] if "almanac" in line]


@pytest.mark.parametrize("name", ["index", "train"])
def test_an_image_installs_the_tested_versions(name, image):
    load(name)
    ours, theirs = image.add_local_file.call_args.args
    assert ours.samefile(ROOT / "constraints.txt")
    options = image.pip_install_from_pyproject.call_args.kwargs["extra_options"]
    assert options == f"--constraint {theirs}"


def test_llama_cpp_is_compiled_for_any_cpu_and_not_the_builders(image):
    load("index")
    steps = [call[0] for call in image.method_calls]
    assert steps.index("env") < steps.index("pip_install_from_pyproject")
    assert image.env.call_args_list[0].args == ({"CMAKE_ARGS": "-DGGML_NATIVE=OFF"},)


def test_a_rank_that_vllm_would_not_load_is_refused_before_a_gpu_is_hired(tmp_path):
    app = load("train")
    app.train_on_gpu = None
    with pytest.raises(BadInputError, match=f"1 to {MAX_RANK}"):
        app.main(str(tmp_path), rank=MAX_RANK + 1)


def shipped(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.filterwarnings("ignore:.*executing locally")
def test_a_build_on_modal_is_mapped_over_batches_and_comes_home(
    library, home, test_cache, tmp_path, monkeypatch, capsys
):
    app = load("index")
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
