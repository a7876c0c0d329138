"""Loads a causal language model through transformers, for serving and for training alike."""

from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from almanac_brain.runtimes.base import Job
from almanac_serving.pretrained import cpu_has_bfloat16, loading_pretrained


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def best_dtype() -> Any:
    return torch.bfloat16 if torch.cuda.is_available() or cpu_has_bfloat16() else torch.float32


def load_model(folder: Path) -> Any:
    with loading_pretrained():
        return AutoModelForCausalLM.from_pretrained(folder, dtype=best_dtype())


class ChatTokenizer:
    def __init__(self, folder: Path) -> None:
        self.pretrained = AutoTokenizer.from_pretrained(folder)
        # Unlike its wrapper, the backend changes no state in a call, so threads can share it.
        self.backend = self.pretrained.backend_tokenizer
        self.backend.no_truncation()
        self.backend.no_padding()
        added = self.pretrained.added_tokens_decoder.values()
        self.control_tokens: list[str] = [token.content for token in added if token.special]

    def encode(self, text: str) -> list[int]:
        # A chat template writes its own BOS.
        return list(self.backend.encode(text, add_special_tokens=False).ids)

    def prompt(self, job: Job) -> list[int]:
        return self.encode(self._render(job.messages, job, add_generation_prompt=True))

    def completion(self, job: Job, text: str) -> list[int]:
        """`text` as the model should write it, up to the token with which its turn ends."""
        mark = "ANSWER"
        answered = [*job.messages, {"role": "assistant", "content": mark}]
        ending = self._render(answered, job, add_generation_prompt=False).rpartition(mark)[2]
        return self.encode(text) + self.encode(ending.strip())

    def _render(self, messages: list[dict[str, str]], job: Job, **options: bool) -> str:
        return str(
            self.pretrained.apply_chat_template(
                messages,
                tools=job.template_tools or None,
                enable_thinking=False,
                tokenize=False,
                **options,
            )
        )
