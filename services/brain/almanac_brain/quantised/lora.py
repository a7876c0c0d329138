"""Rewrites a PEFT adapter as the GGUF file that llama.cpp loads."""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from safetensors.numpy import load_file

from almanac_brain.adapters import WEIGHTS_FILE, Adapter
from almanac_brain.quantised.conversion import ARCHITECTURES, in_llama_order
from almanac_contracts.errors import ModelUnavailableError

_TENSOR = re.compile(r"base_model\.model\.(?P<module>.+)\.lora_(?P<side>[AB])\.weight")


def write_gguf_lora(adapter: Adapter, facts: Mapping[str, Any], path: Path) -> None:
    """`facts` are the fields of the model's own GGUF."""
    kind = facts["general.architecture"].contents()
    if kind not in ARCHITECTURES:
        raise ModelUnavailableError(f"A GGUF of the architecture {kind} can't take an adapter.")
    layers = facts[f"{kind}.block_count"].contents()
    head_width = facts[f"{kind}.rope.dimension_count"].contents()
    config = adapter.config
    writer = gguf.GGUFWriter(path, kind)
    writer.add_type(gguf.GGUFType.ADAPTER)
    writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
    alpha = config.lora_alpha * (math.sqrt(config.r) if config.use_rslora else 1)
    writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, alpha)
    names = gguf.get_tensor_name_map(ARCHITECTURES[kind], layers)
    for key, tensor in load_file(adapter.folder / WEIGHTS_FILE).items():
        match = _TENSOR.fullmatch(key)
        if match is None or (name := names.get_name(match["module"])) is None:
            raise ModelUnavailableError(f"llama.cpp has no use for {key} in {adapter.name}.")
        if match["side"] == "B":
            tensor = in_llama_order(f"{name}.weight", tensor, head_width)
        writer.add_tensor(f"{name}.weight.lora_{match['side'].lower()}", tensor.astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
