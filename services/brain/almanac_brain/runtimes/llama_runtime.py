"""The brain through llama-cpp-python, for a GGUF."""

import codecs
import ctypes
import os
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

import llama_cpp
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from almanac_brain.adapters import Adapter
from almanac_brain.runtimes.base import (
    MAX_CONTEXT_TOKENS,
    TOP_K,
    Job,
    Runtime,
    Step,
    Steps,
    token_budget,
)
from almanac_brain.runtimes.gguf_lora import write_gguf_lora
from almanac_contracts.errors import ModelUnavailableError

_CHECK_FOR_CANCEL_SECONDS = 0.1
# Its threads spin while they wait for each other, so it is left half the cores and no more.
_MOST_THREADS = 8


class LlamaRuntime(Runtime):
    def __init__(self, file: Path, adapter: Adapter | None, *, prefix_cache: bool = True) -> None:
        threads = min(max((os.cpu_count() or 1) // 2, 1), _MOST_THREADS)
        with TemporaryDirectory() as scratch:
            lora = Path(scratch, "lora.gguf")
            if adapter:
                write_gguf_lora(adapter, file, lora)
            self._llama = llama = llama_cpp.Llama(
                str(file),
                lora_path=str(lora) if adapter else None,
                n_ctx=MAX_CONTEXT_TOKENS,
                n_threads=threads,
                n_threads_batch=threads,
                n_gpu_layers=-1,
                verbose=False,
            )
        if "tokenizer.chat_template" not in llama.metadata:
            raise ModelUnavailableError(f"{file.name} has no chat template. Use a chat model.")
        self._vocabulary = llama_cpp.llama_model_get_vocab(llama.model)
        self._template = Jinja2ChatFormatter(
            llama.metadata["tokenizer.chat_template"],
            eos_token=self._spelling(llama.token_eos()),
            bos_token=self._spelling(llama.token_bos()),
        )
        self.control_tokens = [
            self._spelling(token)
            for token in range(llama.n_vocab())
            if llama_cpp.llama_vocab_is_control(self._vocabulary, token)
        ]
        self._prefix_cache = prefix_cache
        self._adapted = True
        # One context holds one reply, and two threads in it crash the process.
        self._lock = Lock()

    def count_tokens(self, text: str) -> int:
        return len(self._encode(text))

    def generate(self, job: Job) -> Steps:
        rendered = self._template(
            messages=job.messages, tools=job.template_tools or None, enable_thinking=False
        )
        prompt = self._encode(rendered.prompt)
        budget = token_budget(job, len(prompt), MAX_CONTEXT_TOKENS)
        while not self._lock.acquire(timeout=_CHECK_FOR_CANCEL_SECONDS):
            yield Step(prompt_tokens=len(prompt))
        try:
            yield from self._write(job, prompt, budget)
        finally:
            self._lock.release()

    def _write(self, job: Job, prompt: list[int], budget: int) -> Steps:
        """Uses `generate`, since the completion calls delete special tokens from their text."""
        request = job.request
        if job.adapted != self._adapted:
            self._switch_adapter(job.adapted)
        if not self._prefix_cache:
            self._llama.reset()
        self._llama.set_seed(llama_cpp.LLAMA_DEFAULT_SEED if request.seed is None else request.seed)
        tokens = self._llama.generate(
            prompt,
            top_k=TOP_K,
            top_p=request.top_p,
            min_p=0,
            temp=request.temperature,
            repeat_penalty=request.repetition_penalty,
            grammar=llama_cpp.LlamaGrammar.from_string(job.grammar) if job.grammar else None,
        )
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        with closing(tokens):
            for count, token in zip(range(1, budget + 1), tokens, strict=False):
                if llama_cpp.llama_vocab_is_eog(self._vocabulary, token):
                    return
                text = decoder.decode(self._llama.detokenize([token], special=True))
                yield Step(text, len(prompt), count, cut_short=count == budget)

    def _switch_adapter(self, adapted: bool) -> None:
        """`Llama` sets its adapter only once, so this goes through the C interface."""
        adapters = (llama_cpp.llama_adapter_lora_p_ctypes * 1)(self._llama._lora_adapter)
        scales = (ctypes.c_float * 1)(1)
        llama_cpp.llama_set_adapters_lora(self._llama.ctx, adapters, int(adapted), scales)
        self._llama.reset()
        self._adapted = adapted

    def _encode(self, text: str) -> list[int]:
        return list(self._llama.tokenize(text.encode(), add_bos=False, special=True))

    def _spelling(self, token: int) -> str:
        if token < 0:  # The vocabulary has no such token.
            return ""
        return str(self._llama.detokenize([token], special=True).decode(errors="replace"))
