"""Quantises a model's safetensors into a GGUF, with no compiler and a tensor at a time.

llama.cpp's own converter is not in any of its wheels. This one knows the Llama architecture and
the two variations on it below, with a byte-level tokenizer.
"""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  Teaches numpy, and so safetensors, to read bfloat16.
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from almanac_serving.progress import Progress, silent

Config = dict[str, Any]

ARCHITECTURES = {
    "llama": gguf.MODEL_ARCH.LLAMA,
    "granite": gguf.MODEL_ARCH.GRANITE,
    "smollm3": gguf.MODEL_ARCH.SMOLLM3,
}
_TYPES = gguf.GGMLQuantizationType
# These two choose every token, and lose the most in four bits.
_VOCABULARY_TENSORS = ("token_embd.weight", "output.weight")


def write_gguf(
    folder: Path, path: Path, precision: str, pre_tokenizer: str, progress: Progress = silent
) -> None:
    """`precision` is Q4_0 or Q8_0. `pre_tokenizer` is llama.cpp's name for how text is split."""
    config = json.loads((folder / "config.json").read_bytes())
    architecture = ARCHITECTURES[config["model_type"]]
    writer = gguf.GGUFWriter(path, gguf.MODEL_ARCH_NAMES[architecture])
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{precision}"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    _add_dimensions(writer, config)
    _add_tokenizer(writer, folder, config["vocab_size"], pre_tokenizer)
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    with ExitStack() as stack:
        stack.callback(writer.close)
        tensors = []
        for file in sorted(folder.glob("*.safetensors")):
            shard = stack.enter_context(safe_open(file, "numpy"))
            for key in shard.keys():  # noqa: SIM118
                name = names.get_name(key, try_suffixes=(".weight",))
                shape = shard.get_slice(key).get_shape()
                kind = _type_of(name, shape, precision)
                stored = gguf.quant_shape_to_byte_shape(shape, kind)
                writer.add_tensor_info(name, stored, np.dtype("u1"), int(np.prod(stored)), kind)
                tensors.append((shard, key, name, kind))
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for done, (shard, key, name, kind) in enumerate(tensors, 1):
            rows = in_llama_order(name, shard.get_tensor(key), _head_width(config))
            writer.write_tensor_data(gguf.quantize(rows.astype(np.float32), kind))
            progress("Quantising", done, len(tensors))


def in_llama_order(name: str, rows: NDArray[Any], head_width: int) -> NDArray[Any]:
    """llama.cpp rotates neighbouring rows of a head, where transformers pairs its two halves."""
    if not name.endswith(("attn_q.weight", "attn_k.weight")):
        return rows
    return rows.reshape(-1, 2, head_width // 2, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)


def _type_of(name: str, shape: list[int], precision: str) -> Any:
    if len(shape) == 1:
        return _TYPES.F32
    return _TYPES.Q8_0 if name in _VOCABULARY_TENSORS else _TYPES[precision]


def _head_width(config: Config) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def _add_dimensions(writer: Any, config: Config) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_key_length(_head_width(config))
    writer.add_value_length(_head_width(config))
    writer.add_rope_dimension_count(_head_width(config))
    writer.add_rope_freq_base(config.get("rope_parameters", config)["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _add_tokenizer(writer: Any, folder: Path, size: int, pre_tokenizer: str) -> None:
    described = json.loads((folder / "tokenizer.json").read_bytes())
    kinds = gguf.TokenType
    known = {token: (text, kinds.NORMAL) for text, token in described["model"]["vocab"].items()}
    for added in described["added_tokens"]:
        kind = kinds.CONTROL if added["special"] else kinds.USER_DEFINED
        known[added["id"]] = added["content"], kind
    tokens = [known.get(token, (f"[PAD{token}]", kinds.UNUSED)) for token in range(size)]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list([text for text, _ in tokens])
    writer.add_token_types([kind for _, kind in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)
