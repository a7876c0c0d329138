"""Embeds through sentence-transformers."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from almanac_contracts.models import Vectors
from almanac_serving.pretrained import cpu_has_bfloat16, loading_pretrained

# Attention's memory grows with the square of this. Models that allow more get windows.
_LONGEST_WINDOW = 2048
_TOKENS_IN_AN_IDEA = 32


def pack_weights(model: Any) -> None:
    """Lays float32 weights out for oneDNN once, as ONNX Runtime does, and not in every call.

    For a text as short as an idea, that layout costs half as much again as the arithmetic. This
    replaces each layer's `forward` with two private operators, because torch's public way to them,
    `torch.compile`, needs a C++ compiler at run time. tests/embed/test_packing.py watches them.
    """
    import torch

    def linear(weight: Any, bias: Any, rows: Any) -> Any:
        return torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")

    for layer in model.modules():
        if type(layer) is torch.nn.Linear:
            weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.data, _TOKENS_IN_AN_IDEA)
            layer.forward = partial(linear, weight, layer.bias)


class SentenceTransformersRuntime:
    def __init__(self, folder: Path) -> None:
        with loading_pretrained():
            import torch
            from sentence_transformers import SentenceTransformer
            from tokenizers import Tokenizer

            # Vectors agree with float32's to cosine 0.9998 (tests/measure/embed_precision.py).
            dtype = torch.bfloat16 if cpu_has_bfloat16() else torch.float32
            self._model = SentenceTransformer(
                str(folder),
                # Verdicts must not spend a Space's GPU quota.
                device="cpu",
                local_files_only=True,
                model_kwargs={"dtype": dtype},
            ).eval()
            if dtype == torch.float32 and torch.backends.cpu.get_cpu_capability().startswith("AVX"):
                pack_weights(self._model)
        # The model's own tokenizer truncates, and changes its settings on every call.
        self._counter = Tokenizer.from_str(self._model.tokenizer.backend_tokenizer.to_str())
        self._counter.no_truncation()
        self._counter.no_padding()

    def window(self) -> int:
        return min(self._model.max_seq_length or _LONGEST_WINDOW, _LONGEST_WINDOW)

    def count_tokens(self, text: str) -> int:
        return len(self._counter.encode(text))

    def encode(self, texts: Sequence[str]) -> Vectors:
        import torch

        with torch.inference_mode():
            output = self._model(self._model.preprocess(list(texts)))
        vectors: Vectors = output["sentence_embedding"].float().numpy()
        return vectors
