"""Lays several examples side by side in one sequence, behind the beginning that they share.

Nothing is padded and the system prompt is read once. Each example attends only to the shared
beginning and to itself, at the positions that it would have alone, so the loss is unchanged.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import torch

from almanac_brain.runtimes.prefix_cache import shared_length


@dataclass(frozen=True)
class Encoded:
    prompt: tuple[int, ...]
    completion: tuple[int, ...]


@dataclass(frozen=True)
class Pack:
    tokens: list[int]
    positions: list[int]
    # 0 for the shared beginning, then each example's number.
    owners: list[int]
    # Where a completion's token is predicted, and what it should be.
    asked_at: list[int]
    answers: list[int]

    @classmethod
    def of(cls, examples: Sequence[Encoded]) -> "Pack":
        first = examples[0].prompt
        shared = min(shared_length(first, example.prompt[:-1]) for example in examples)
        pack = cls(list(first[:shared]), list(range(shared)), [0] * shared, [], [])
        for number, example in enumerate(examples, 1):
            own = (example.prompt + example.completion)[shared:-1]
            pack.tokens.extend(own)
            pack.positions.extend(range(shared, shared + len(own)))
            pack.owners.extend([number] * len(own))
            end = len(pack.tokens)
            pack.asked_at.extend(range(end - len(example.completion), end))
            pack.answers.extend(example.completion)
        return pack

    def loss(self, model: Any) -> Any:
        """The sum over the completions' tokens. No other logits are computed."""

        def tensor(values: Sequence[float]) -> Any:
            return torch.tensor(values, device=model.device)

        owners = tensor(self.owners)
        visible = ((owners[:, None] == owners) | (owners == 0)).tril()
        logits = model(
            input_ids=tensor(self.tokens)[None],
            position_ids=tensor(self.positions)[None],
            attention_mask=torch.where(visible, 0, -torch.inf).to(model.dtype)[None, None],
            logits_to_keep=tensor(self.asked_at),
            use_cache=False,
        ).logits[0]
        return torch.nn.functional.cross_entropy(
            logits.float(), tensor(self.answers), reduction="sum"
        )


def pack_by_opening(examples: Iterable[Encoded], opening_tokens: int = 12) -> list[Pack]:
    """One pack for each system prompt among `examples`, told apart by their first tokens."""
    groups: dict[tuple[int, ...], list[Encoded]] = {}
    for example in examples:
        groups.setdefault(example.prompt[:opening_tokens], []).append(example)
    return [Pack.of(group) for group in groups.values()]
