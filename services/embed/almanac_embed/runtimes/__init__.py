"""The libraries that run an embedding model."""

from collections.abc import Sequence
from typing import Protocol

from almanac_contracts.models import Vectors


class Windowed(Protocol):
    def window(self) -> int:
        """The most tokens that the model reads at once."""

    def count_tokens(self, text: str) -> int:
        """Special tokens included. Any thread may call it, at any time."""


class Runtime(Windowed, Protocol):
    def encode(self, texts: Sequence[str]) -> Vectors:
        """One row, of any length, for each text. The texts fit the window."""
