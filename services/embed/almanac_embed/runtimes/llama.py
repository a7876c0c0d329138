"""Embeds with a GGUF file through llama-cpp-python."""

import os
from collections.abc import Sequence
from importlib.util import find_spec
from multiprocessing import get_context
from multiprocessing.managers import BaseManager
from pathlib import Path
from platform import system
from threading import Lock

import numpy as np

from almanac_contracts.errors import ModelUnavailableError
from almanac_contracts.models import Vectors
from almanac_embed.catalog import SETTING, EmbedModel
from almanac_embed.runtimes import Runtime

# EmbeddingGemma's full context.
_CONTEXT = 2048
# A container sees every core of its host, and threads beyond its share only wait on each other.
_MOST_THREADS = 8


class LlamaRuntime:
    def __init__(self, file: Path, dense_layers: Sequence[str] = ()) -> None:
        import llama_cpp

        # All three sizes must match: with a smaller batch, text is cut or the process aborts.
        # https://github.com/abetlen/llama-cpp-python/issues/1762
        self._llama = llama_cpp.Llama(
            str(file),
            embedding=True,
            n_ctx=_CONTEXT,
            n_batch=_CONTEXT,
            n_ubatch=_CONTEXT,
            n_threads_batch=min(os.cpu_count() or 1, _MOST_THREADS),
            verbose=False,
        )
        if self._llama.pooling_type() == llama_cpp.LLAMA_POOLING_TYPE_NONE:
            raise ModelUnavailableError(
                f"{file.name} is not an embedding model: it has no pooling."
            )
        # A file gives a dense layer's size exactly when it holds that layer's tensor.
        sized = {key.partition(".")[2] for key in self._llama.metadata}
        if missing := [layer for layer in dense_layers if f"{layer}_feat_out" not in sized]:
            raise ModelUnavailableError(
                f"{file} lacks the model's layers {' and '.join(missing)}, as early uploads did. "
                f"Delete it to have it downloaded again, or point {SETTING} at a whole copy."
            )
        # Two calls at once on one context crash the process.
        self._lock = Lock()

    def window(self) -> int:
        metadata = self._llama.metadata
        return min(int(metadata[f"{metadata['general.architecture']}.context_length"]), _CONTEXT)

    def count_tokens(self, text: str) -> int:
        return len(self._llama.tokenize(text.encode()))

    def encode(self, texts: Sequence[str]) -> Vectors:
        with self._lock:
            return np.array(self._llama.embed(list(texts), truncate=False), dtype=np.float32)


class _Host(BaseManager):
    """Keeps a runtime in a process of its own, behind a proxy."""


_Host.register("runtime", LlamaRuntime)


def open_gguf(file: Path, model: EmbedModel) -> Runtime:
    if find_spec("llama_cpp") is None:
        raise ModelUnavailableError(
            f"{file.name} needs llama-cpp-python. Install the `llama` extra, or use the compact "
            "models: ALMANAC_MODELS=compact."
        )
    if system() != "Darwin":
        return LlamaRuntime(file, model.dense_layers)
    # On macOS, llama.cpp and torch load rival OpenMP libraries and cannot share a process.
    host = _Host(ctx=get_context("spawn"))
    host.start()
    runtime: Runtime = host.runtime(file, model.dense_layers)  # type: ignore[attr-defined]
    return runtime
