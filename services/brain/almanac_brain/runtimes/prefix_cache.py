"""Keeps the attention states of recent prompts, so that a shared beginning is read once."""

from collections.abc import Sequence
from typing import Any

import torch

# For each layer, keys and values shaped (1, heads, tokens, width).
States = list[tuple[Any, Any]]


class PrefixCache:
    """Not thread-safe. States are never written in place, so they are shared without copying."""

    def __init__(self, max_tokens: int) -> None:
        self._max_tokens = max_tokens
        self._entries: dict[tuple[int, ...], States] = {}

    def lookup(self, prompt: Sequence[int]) -> tuple[int, States]:
        """The longest known beginning, short of the last token, whose logits are needed."""
        shared = {tokens: shared_length(tokens, prompt[:-1]) for tokens in self._entries}
        best = max(shared, key=shared.__getitem__, default=())
        length = shared.get(best, 0)
        if not length:
            return 0, []
        states = self._entries[best] = self._entries.pop(best)
        return length, [(_head(keys, length), _head(values, length)) for keys, values in states]

    def store(self, prompt: Sequence[int], states: States) -> None:
        for tokens in [
            known for known in self._entries if shared_length(known, prompt) == len(known)
        ]:
            del self._entries[tokens]
        self._entries[tuple(prompt)] = states
        while sum(map(len, self._entries)) > self._max_tokens:
            del self._entries[next(iter(self._entries))]


def _head(states: Any, length: int) -> Any:
    return torch.narrow(states, 2, 0, length)


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    differences = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
