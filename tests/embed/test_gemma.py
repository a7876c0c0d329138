"""EmbeddingGemma's architecture through llama.cpp, on a tiny untrained model."""

import json

import numpy as np
import pytest

from almanac_embed.runtimes.llama import LlamaRuntime
from almanac_embed.windows import split
from tests.support.models import gguf

WORDS = "an owl and a moth keep the almanac"


@pytest.fixture(scope="module")
def runtime(tmp_path_factory):
    import sentencepiece
    import torch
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
    (folder / "modules.json").write_text(json.dumps([pooling]))
    (folder / "pooling").mkdir()
    (folder / "pooling" / "config.json").write_text('{"pooling_mode_mean_tokens": true}')
    return LlamaRuntime(gguf(folder, "f16"))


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
