import multiprocessing

import pytest

from almanac_contracts.errors import ModelUnavailableError
from almanac_embed.local import LocalEmbedder
from almanac_embed.runtimes import llama
from almanac_embed.runtimes.sentence_transformers import SentenceTransformersRuntime
from almanac_serving.settings import Settings


@pytest.fixture
def model_read(monkeypatch):
    """Every text that reaches the real model, in embedders made from now on."""
    texts = []
    encode = SentenceTransformersRuntime.encode

    def spy(runtime, batch):
        texts.extend(batch)
        return encode(runtime, batch)

    monkeypatch.setattr(SentenceTransformersRuntime, "encode", spy)
    return texts


def test_every_window_carries_the_prefix_of_its_kind(model_read):
    e5 = LocalEmbedder(Settings(embed_model="intfloat/e5-small-v2"))
    e5.load()
    model_read.clear()
    e5.embed(["owls"], "query")
    e5.embed(["owls"], "document")
    assert model_read == ["query: owls", "passage: owls"]
    model_read.clear()
    e5.embed(["moth " * 600], "document")
    assert [text[:9] for text in model_read] == ["passage: "] * 2
    assert "".join(model_read).count("moth") == 600


def test_a_message_is_embedded_once_and_callers_cannot_spoil_it(model_read, settings):
    embedder = LocalEmbedder(settings)
    first = embedder.embed(["scan my receipts"], "query")
    expected = first[0].copy()
    first *= 0
    again = embedder.embed(["something else", "scan my receipts"], "query")
    assert model_read.count("scan my receipts") == 1
    assert (again[1] == expected).all()


def test_a_model_that_cannot_load_is_down_and_says_why(tmp_path):
    embedder = LocalEmbedder(Settings(embed_model=str(tmp_path)))
    assert embedder.status().state == "loading"
    with pytest.raises(ModelUnavailableError, match=tmp_path.name):
        embedder.embed(["owls"], "query")
    assert embedder.status().state == "down"


def test_a_chat_model_is_refused_as_an_embedder(smollm_gguf):
    with pytest.raises(ModelUnavailableError, match="not an embedding model"):
        LocalEmbedder(Settings(embed_model=str(smollm_gguf))).load()


def test_a_gguf_without_llama_cpp_names_the_extra(minilm_gguf, monkeypatch):
    monkeypatch.setattr(llama, "find_spec", lambda _: None)
    with pytest.raises(ModelUnavailableError, match="`llama` extra"):
        LocalEmbedder(Settings(embed_model=str(minilm_gguf))).load()


def test_on_macos_llama_cpp_runs_in_a_process_of_its_own(minilm_gguf, llama_embedder, monkeypatch):
    # It clashes with torch there: https://github.com/FujitsuResearch/OneCompression/issues/50
    monkeypatch.setattr(llama, "system", lambda: "Darwin")
    before = set(multiprocessing.active_children())
    apart = LocalEmbedder(Settings(embed_model=str(minilm_gguf)))
    vector = apart.embed(["owls"], "query")[0]
    (child,) = set(multiprocessing.active_children()) - before
    child.terminate()
    assert vector @ llama_embedder.embed(["owls"], "query")[0] > 0.9999
