"""The brain through transformers, a token at a time.

Each reply has its own attention states and holds the model only for one step, so replies take
turns, and one that nobody is reading holds nothing up.
"""

from pathlib import Path
from threading import Lock
from typing import Any

import torch
from tokenizers.decoders import DecodeStream
from transformers import DynamicCache, DynamicLayer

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
from almanac_brain.runtimes.constraint import Constraints
from almanac_brain.runtimes.prefix_cache import PrefixCache
from almanac_brain.runtimes.pretrained import ChatTokenizer, best_device, load_model
from almanac_contracts.models import BrainRequest

# A long prompt is read in pieces, so that it can be cancelled and others get their turn.
PREFILL_TOKENS = 256
# 170 MB for SmolLM2-360M in bfloat16: room for the tool schemas and a dozen replies' prompts.
PREFIX_CACHE_TOKENS = 4_096


class TransformersRuntime(Runtime):
    def __init__(self, folder: Path, adapter: Adapter | None, *, prefix_cache: bool = True) -> None:
        self._tokenizer = ChatTokenizer(folder)
        self.control_tokens = self._tokenizer.control_tokens
        model = load_model(folder)
        if adapter:
            from peft import PeftModel

            # Merged on the CPU, since ZeroGPU has no real device at start-up.
            model = PeftModel.from_pretrained(model, adapter.folder, torch_device="cpu")
            model = model.merge_and_unload(safe_merge=True)
        self._model = model.to(best_device()).eval()
        config = model.config
        self._context = min(MAX_CONTEXT_TOKENS, config.max_position_embeddings)
        ends = model.generation_config.eos_token_id
        self._ends = {*(ends if isinstance(ends, list) else [ends])} - {None}
        self._ends.add(self._tokenizer.pretrained.eos_token_id)
        self._constraints = Constraints(
            self._tokenizer.backend.to_str(), config.vocab_size, self._ends
        )
        # Sliding-window and recurrent layers can't be cut back to an earlier token.
        reusable = all(type(layer) is DynamicLayer for layer in DynamicCache(config=config).layers)
        self._prefixes = PrefixCache(PREFIX_CACHE_TOKENS)
        self._caches_prefixes = prefix_cache and reusable
        self._lock = Lock()

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text))

    def generate(self, job: Job) -> Steps:
        prompt = self._tokenizer.prompt(job)
        budget = token_budget(job, len(prompt), self._context)
        constraint = self._constraints.start(job.grammar) if job.grammar else None
        with self._lock:
            known, states = self._prefixes.lookup(prompt)
        cache = DynamicCache(states or None, config=self._model.config)
        for start in range(known, len(prompt), PREFILL_TOKENS):
            yield Step(prompt_tokens=len(prompt))
            logits = self._read(prompt[start : start + PREFILL_TOKENS], cache)
        if self._caches_prefixes:
            with self._lock:
                self._prefixes.store(prompt, [(layer.keys, layer.values) for layer in cache.layers])

        sampler = _Sampler(job.request)
        decoder = DecodeStream(skip_special_tokens=False)
        written: list[int] = []
        while True:
            token = sampler.pick(constraint.mask(logits) if constraint else logits, written)
            if token in self._ends:
                return
            tokens = [token]
            if constraint:
                constraint.accept(token)
                tokens += constraint.take_forced()
            room = budget - len(written)
            complete = constraint is not None and constraint.complete and len(tokens) <= room
            tokens = tokens[:room]
            written += tokens
            text = "".join(decoder.step(self._tokenizer.backend, each) or "" for each in tokens)
            cut_short = len(written) == budget and not complete
            yield Step(text, len(prompt), len(written), cut_short)
            if complete or cut_short:
                return
            logits = self._read(tokens, cache)

    def _read(self, tokens: list[int], cache: Any) -> Any:
        """Adds `tokens` to `cache`, and gives the logits of the token after them."""
        with self._lock, torch.inference_mode():
            ids = torch.tensor([tokens], device=self._model.device)
            output = self._model(ids, cache=cache, use_cache=True, logits_to_keep=1)
            return output.logits[0, -1].float().cpu()


class _Sampler:
    def __init__(self, request: BrainRequest) -> None:
        self._request = request
        self._random = torch.Generator()
        if request.seed is None:
            self._random.seed()
        else:
            self._random.manual_seed(request.seed)

    def pick(self, logits: Any, written: list[int]) -> int:
        request = self._request
        # The prompt is exempt from the penalty, since a reply should repeat its titles.
        if written and request.repetition_penalty != 1:
            seen = torch.tensor(written)
            scores, penalty = logits[seen], request.repetition_penalty
            logits = logits.scatter(0, seen, (scores / penalty).where(scores > 0, scores * penalty))
        if request.temperature == 0:
            return int(logits.argmax())
        scores, tokens = logits.topk(TOP_K)
        odds = ((scores - scores[0]).double() / request.temperature).softmax(0)
        odds[odds.cumsum(0) - odds > request.top_p] = 0
        return int(tokens[torch.multinomial(odds, 1, generator=self._random)])
