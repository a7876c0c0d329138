"""EmbeddingGemma's architecture through llama.cpp, on a tiny untrained model."""

import json

import numpy as np
import pytest
from gguf import GGUFReader

from almanac_contracts.errors import ModelUnavailableError
from almanac_embed.local import LocalEmbedder
from almanac_embed.runtimes import opening
from almanac_embed.runtimes.llama import LlamaRuntime
from almanac_embed.windows import split
from almanac_serving.settings import Settings
from tests.support.models import gguf

WORDS = "an owl and a moth keep the almanac"
QAT = "ggml-org/embeddinggemma-300m-qat-q8_0-GGUF"
# What the full set of release 0.1.0 wrote into its fields.
STORED_IDENTITY = f"{QAT}:embeddinggemma-300m-qat-Q8_0.gguf#9fec2002"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    import sentencepiece
    import torch
    from safetensors.torch import save_file
    from transformers import Gemma3TextConfig, Gemma3TextModel

    folder = tmp_path_factory.mktemp("model") / "tiny-embeddinggemma"
    config = Gemma3TextConfig(
        vocab_size=280,
        hidden_size=32,
        intermediate_size=32,
        num_hidden_layers=6,
        num_attention_heads=1,
        num_key_value_heads=1,
        head_dim=32,
        max_position_embeddings=2048,
        sliding_window=512,
        use_bidirectional_attention=True,
    )
    torch.manual_seed(0)
    Gemma3TextModel(config).save_pretrained(folder)
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([WORDS]),
        model_prefix=folder / "tokenizer",
        model_type="bpe",
        vocab_size=config.vocab_size,
        byte_fallback=True,
    )
    pooling = {"path": "pooling", "type": "sentence_transformers.models.Pooling"}
    modules = [pooling]
    for name, (wide_in, wide_out) in {"2_Dense": (32, 64), "3_Dense": (64, 32)}.items():
        modules.append({"path": name, "type": "sentence_transformers.models.Dense"})
        (folder / name).mkdir()
        sizes = {"in_features": wide_in, "out_features": wide_out}
        (folder / name / "config.json").write_text(json.dumps(sizes))
        weights = {"linear.weight": torch.randn(wide_out, wide_in)}
        save_file(weights, folder / name / "model.safetensors")
    (folder / "modules.json").write_text(json.dumps(modules))
    (folder / "pooling").mkdir()
    (folder / "pooling" / "config.json").write_text('{"pooling_mode_mean_tokens": true}')
    return folder


@pytest.fixture(scope="module")
def backbone(folder):
    return gguf(folder, "f16")


@pytest.fixture(scope="module")
def whole(folder):
    return gguf(folder, "f32", "--sentence-transformers-dense-modules")


@pytest.fixture
def runtime(backbone):
    return LlamaRuntime(backbone)


@pytest.fixture
def hub_serves(monkeypatch):
    """Has a tiny file stand in for whichever is asked for."""
    return lambda file: monkeypatch.setattr(opening, "fetch", lambda *_: file)


def test_the_full_set_loads_the_whole_model_and_refuses_one_without_its_dense_layers(
    whole, backbone, hub_serves
):
    tensors = [{tensor.name for tensor in GGUFReader(file).tensors} for file in (whole, backbone)]
    assert tensors[0] - tensors[1] == {"dense_2.weight", "dense_3.weight"}
    hub_serves(whole)
    (vector,) = LocalEmbedder(Settings(models="full")).embed([WORDS], "query")
    hub_serves(backbone)
    (without,) = LocalEmbedder(Settings(embed_model=QAT)).embed([WORDS], "query")
    assert vector @ without < 0.9
    with pytest.raises(ModelUnavailableError, match=r"lacks .*dense_2 and dense_3"):
        LocalEmbedder(Settings(models="full")).load()


def test_fields_of_the_qat_build_match_it_when_it_is_named_and_never_the_whole_model():
    assert LocalEmbedder(Settings(embed_model=QAT)).identity() == STORED_IDENTITY
    assert LocalEmbedder(Settings(models="full")).identity() != STORED_IDENTITY


def test_all_2048_tokens_are_read_in_one_window(runtime):
    # With the default sizes, text is cut at 512 tokens or the process aborts:
    # https://github.com/abetlen/llama-cpp-python/issues/1762
    start = "ß" * 900
    room = 2048 - runtime.count_tokens(start)
    texts = [start + "x" * room, start + "y" * room]
    assert [window.tokens for window in split(texts[0], "", runtime)] == [2048]
    assert len(split(texts[0] + "x", "", runtime)) == 2
    one, other = runtime.encode(texts)
    assert np.isfinite(one).all()
    assert not np.allclose(one, other, atol=1e-3)
