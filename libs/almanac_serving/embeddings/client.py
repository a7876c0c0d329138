"""The embedder, in another service."""

from collections.abc import Iterable, Iterator, Sequence
from threading import Event

import numpy as np

from almanac_contracts.errors import EmbedderMismatchError
from almanac_contracts.models import Embeddings, ModelStatus, TextKind, Vectors
from almanac_serving.cancellation import stop_if_cancelled
from almanac_serving.client import ServiceClient
from almanac_serving.embeddings.api import EmbeddingList, VectorSpace, to_vector, well_formed

# Small enough to end well within the timeout on a busy CPU.
_TEXTS_A_REQUEST = 64
_CHARS_A_REQUEST = 32_000


class HttpEmbedder:
    def __init__(self, url: str, key: str | None = None) -> None:
        self._service = ServiceClient("embed", url, key)
        self._identity: str | None = None

    def status(self) -> ModelStatus:
        return self._service.status()

    def identity(self) -> str:
        """The first that the service gave. It holds for the life of this process."""
        if self._identity is None:
            space = self._service.ask(VectorSpace, "GET", "/v1/embeddings/identity")
            self._identity = space.identity
        return self._identity

    def embed(self, texts: Sequence[str], kind: TextKind) -> Vectors:
        return self.embed_metered(texts, kind, Event()).vectors

    def embed_metered(self, texts: Sequence[str], kind: TextKind, cancel: Event) -> Embeddings:
        rows: list[Vectors] = []
        tokens = 0
        for batch in _requests(map(well_formed, texts)):
            stop_if_cancelled(cancel)
            reply = self._post(batch, kind)
            rows += [to_vector(item.embedding) for item in reply.data]
            tokens += reply.usage.total_tokens
        if not texts:
            # Only the service knows how wide its rows are.
            return Embeddings(self.embed([""], kind)[:0], 0)
        return Embeddings(np.stack(rows), tokens)

    def _post(self, texts: Sequence[str], kind: TextKind) -> EmbeddingList:
        body = {"input": texts, "input_type": kind, "encoding_format": "base64"}
        reply = self._service.ask(EmbeddingList, "POST", "/v1/embeddings", json=body)
        if reply.identity != self.identity():
            raise EmbedderMismatchError(
                f"The embed service has changed from {self.identity()} to {reply.identity}. "
                "Change it back, or restart this process."
            )
        return reply


def _requests(texts: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    for text in texts:
        too_long = sum(map(len, batch)) + len(text) > _CHARS_A_REQUEST
        if batch and (too_long or len(batch) == _TEXTS_A_REQUEST):
            yield batch
            batch = []
        batch.append(text)
    if batch:
        yield batch
