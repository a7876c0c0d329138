"""Runs a cross-encoder through transformers, on the CPU."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from almanac_contracts.errors import ModelUnavailableError
from almanac_embed.reader.catalog import SETTING
from almanac_serving.pretrained import cpu_has_bfloat16, loading_pretrained

_LONGEST_WINDOW = 512
# Special tokens, and any that joining two texts adds.
_SPARE_TOKENS = 8


class CrossEncoder:
    def __init__(self, folder: Path, adapter: str = "") -> None:
        with loading_pretrained():
            import torch
            from tokenizers import Tokenizer
            from transformers import AutoModelForSequenceClassification, AutoTokenizer

            self._tokenizer = AutoTokenizer.from_pretrained(folder)
            self._model = AutoModelForSequenceClassification.from_pretrained(
                folder, dtype=torch.float32
            ).eval()
        config = self._model.config
        is_classifier = any("SequenceClassification" in name for name in config.architectures or ())
        if not is_classifier or (config.num_labels > 1 and _entailment(config) is None):
            raise ModelUnavailableError(
                f"{SETTING} must name a cross-encoder with one score or an `entailment` label."
            )
        self.is_entailment: bool = config.num_labels > 1
        if adapter:
            _merge(self._model, adapter)
        if cpu_has_bfloat16():
            self._model.to(torch.bfloat16)
        # The model's own tokenizer changes its settings on every call, so threads cannot share it.
        self._counter = Tokenizer.from_str(self._tokenizer.backend_tokenizer.to_str())
        self._counter.no_truncation()
        self._counter.no_padding()

    def window(self) -> int:
        """Returns how many tokens a document and a query may have together."""
        longest: int = min(self._tokenizer.model_max_length, _LONGEST_WINDOW)
        return longest - _SPARE_TOKENS

    def count_tokens(self, text: str) -> int:
        return len(self._counter.encode(text, add_special_tokens=False))

    def score(self, query: str, documents: Sequence[str]) -> list[float]:
        """Returns each document's log-odds. One thread at a time may call it."""
        import torch

        queries = [query] * len(documents)
        # An entailment model takes its premise first, and a relevance model its query.
        texts = (list(documents), queries) if self.is_entailment else (queries, list(documents))
        # "[SEP]" in a text stays text.
        inputs = self._tokenizer(
            *texts, padding=True, truncation=True, split_special_tokens=True, return_tensors="pt"
        )
        with torch.inference_mode():
            logits = self._model(**inputs).logits.float()
        odds: list[float] = log_odds(logits, self._model.config).tolist()
        return odds


def log_odds(logits: Any, config: Any) -> Any:
    """Returns a model's one score, or the log-odds of entailment against its other labels."""
    if (label := _entailment(config)) is None:
        return logits[:, 0]
    others = [each for each in range(config.num_labels) if each != label]
    return logits[:, label] - logits[:, others].logsumexp(dim=1)


def _entailment(config: Any) -> int | None:
    return next((n for n, name in config.id2label.items() if name.lower() == "entailment"), None)


def _merge(model: Any, adapter: str) -> None:
    """Adds a LoRA's changes to the weights, so that it costs nothing to run."""
    from safetensors.torch import load

    factors = load((files(__package__) / adapter).read_bytes())
    for name, down in factors.items():
        layer, is_down, _ = name.partition(".lora_A")
        if is_down:
            up = factors[f"{layer}.lora_B.weight"]
            model.get_submodule(layer).weight.data += up.float() @ down.float()
