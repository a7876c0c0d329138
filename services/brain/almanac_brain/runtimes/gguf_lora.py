"""Rewrites a PEFT adapter as the GGUF file that llama.cpp loads."""

import math
import re
from pathlib import Path

import gguf
import numpy as np
from llama_cpp import Llama
from numpy.typing import NDArray
from safetensors.numpy import load_file

from almanac_brain.adapters import WEIGHTS_FILE, Adapter
from almanac_contracts.errors import ModelUnavailableError

_TENSOR = re.compile(r"base_model\.model\.(?P<module>.+)\.lora_(?P<side>[AB])\.weight")


def write_gguf_lora(adapter: Adapter, model: Path, path: Path) -> None:
    """For the Llama architecture, which MiniCPM5 and SmolLM2 share."""
    facts = Llama(str(model), vocab_only=True, verbose=False).metadata
    if facts["general.architecture"] != "llama":
        raise ModelUnavailableError(f"{model.name} is not a Llama, so it can't take an adapter.")
    layers, head_width = int(facts["llama.block_count"]), int(facts["llama.rope.dimension_count"])
    config = adapter.config
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_type(gguf.GGUFType.ADAPTER)
    writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
    alpha = config.lora_alpha * (math.sqrt(config.r) if config.use_rslora else 1)
    writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, alpha)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    for key, tensor in load_file(adapter.folder / WEIGHTS_FILE).items():
        match = _TENSOR.fullmatch(key)
        if match is None or (name := names.get_name(match["module"])) is None:
            raise ModelUnavailableError(f"llama.cpp has no use for {key} in {adapter.name}.")
        if match["side"] == "B" and name.endswith(("attn_q", "attn_k")):
            tensor = _interleaved(tensor, head_width)
        writer.add_tensor(f"{name}.weight.lora_{match['side'].lower()}", tensor.astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _interleaved(rows: NDArray[np.floating], head_width: int) -> NDArray[np.floating]:
    """llama.cpp rotates neighbouring rows of a head, where transformers pairs its two halves."""
    return rows.reshape(-1, 2, head_width // 2, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)
