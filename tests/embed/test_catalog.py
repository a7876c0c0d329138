import json

import pytest

from almanac_contracts.errors import ModelUnavailableError
from almanac_embed import catalog
from almanac_embed.catalog import Prefixes
from almanac_embed.local import LocalEmbedder
from almanac_serving.settings import Settings

GEMMA = Prefixes("task: search result | query: ", "title: none | text: ")


def prefixes(spec):
    return catalog.prefixes_of(catalog.choose(Settings(embed_model=str(spec))))


def identity(spec):
    return LocalEmbedder(Settings(embed_model=str(spec))).identity()


def configure(folder, **config):
    (folder / "config_sentence_transformers.json").write_text(json.dumps(config))


def test_each_set_has_its_model():
    assert catalog.choose(Settings()).id == "sentence-transformers/all-mpnet-base-v2"
    full = catalog.choose(Settings(models="full"))
    assert full.id.endswith(":embeddinggemma-300M-Q8_0.gguf")
    assert full.dense_layers == ("dense_2", "dense_3")
    assert full.prefixes == GEMMA


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("intfloat/e5-small-v2", Prefixes("query: ", "passage: ")),
        ("intfloat/e5-small-v2@main", Prefixes("query: ", "passage: ")),
        ("ggml-org/embeddinggemma-300M-GGUF", GEMMA),
        ("/models/embeddinggemma-300M-Q8_0.gguf", GEMMA),
        ("someone/model:unknown.gguf", Prefixes()),
    ],
)
def test_known_models_keep_their_prefixes_wherever_they_come_from(spec, expected):
    assert prefixes(spec) == expected


def test_an_unknown_model_gets_the_prefixes_of_its_own_config_or_none(tmp_path):
    assert prefixes(tmp_path) == Prefixes()
    configure(tmp_path, prompts={"query": "q: ", "document": "", "passage": "p: "})
    assert prefixes(tmp_path) == Prefixes("q: ", "p: ")
    configure(tmp_path, prompts={"any": "a: "}, default_prompt_name="any")
    assert prefixes(tmp_path) == Prefixes("a: ", "a: ")


def test_known_models_have_distinct_identities_before_any_download():
    assert len({identity(model.id) for model in catalog.CATALOG}) == len(catalog.CATALOG)


def test_a_folder_changes_identity_with_its_weights_and_its_prefixes(tmp_path):
    (tmp_path / "model.safetensors").write_bytes(b"one")
    first = identity(tmp_path)
    assert identity(tmp_path) == first
    (tmp_path / "model.safetensors").write_bytes(b"two")
    second = identity(tmp_path)
    configure(tmp_path, prompts={"query": "q: "})
    assert len({first, second, identity(tmp_path)}) == 3


def test_a_missing_path_has_no_identity(tmp_path):
    with pytest.raises(ModelUnavailableError, match="ALMANAC_EMBED_MODEL"):
        identity(tmp_path / "gone")
