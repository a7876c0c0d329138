"""Lets the router, the verdict and the seal share one embedding of an idea."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from almanac_contracts.models import Embedder, ModelStatus, TextKind, Vectors

_shared: ContextVar[dict[str, Vectors]] = ContextVar("query_vectors")


class QueryVectors:
    """The queries that one request has embedded."""

    def __init__(self) -> None:
        self._vectors: dict[str, Vectors] = {}

    @contextmanager
    def shared(self) -> Iterator[None]:
        """Shares them with every `SharingEmbedder`."""
        token = _shared.set(self._vectors)
        try:
            yield
        finally:
            _shared.reset(token)


class SharingEmbedder:
    """An embedder that embeds a lone query once inside `QueryVectors.shared`."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    def status(self) -> ModelStatus:
        return self._embedder.status()

    def identity(self) -> str:
        return self._embedder.identity()

    def embed(self, texts: Sequence[str], kind: TextKind) -> Vectors:
        if kind != "query" or len(texts) != 1:
            return self._embedder.embed(texts, kind)
        vectors = _shared.get({})
        if texts[0] not in vectors:
            vectors[texts[0]] = self._embedder.embed(texts, kind)
        return vectors[texts[0]]
