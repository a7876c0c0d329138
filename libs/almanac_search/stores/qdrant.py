"""Fields in Qdrant, so that a gateway needs no shared disk.

Each build is a collection that never changes, and an alias names the current one. A page is a
point with a dense and a sparse vector. The manifest and the parts are points with no vector.
"""

import math
import uuid
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Self

import numpy as np
from qdrant_client import QdrantClient, models

from almanac_contracts.errors import UnavailableError
from almanac_contracts.models import Vectors
from almanac_contracts.pages import Page
from almanac_search.array_index import TIE, best_rows
from almanac_search.search_index import Entry, Terms
from almanac_search.stores.packing import pack_entry, unpack_entry
from almanac_search.stores.qdrant_lease import QDRANT_FAILURES, Lease, where
from almanac_search.stores.store import Build, Manifest, Part

# No field's name has an underscore, so these names split in one way only.
_PREFIX = "almanac_"
_TIMEOUT_SECONDS = 15
# Qdrant refuses a request of over 32 MB.
_CHUNK_BYTES = 2_000_000
_POINTS_A_READ = 256


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except QDRANT_FAILURES as error:
        cause = " ".join(str(error).split())
        raise UnavailableError(f"Qdrant, which holds the fields, failed: {cause}") from error


class QdrantStore:
    """A builder that has been silent for `lease_seconds` loses its lock."""

    def __init__(self, client: QdrantClient, lease_seconds: float = 20) -> None:
        self._client = client
        self._lease_seconds = lease_seconds
        self._leases: dict[str, Lease] = {}

    @classmethod
    def connect(cls, url: str) -> Self:
        """Sends nothing yet, so a service can start before Qdrant does."""
        return cls(QdrantClient(url=url, timeout=_TIMEOUT_SECONDS, check_compatibility=False))

    def names(self) -> list[str]:
        return sorted(self._builds())

    def current(self, name: str) -> str | None:
        return self._builds().get(name)

    def open(self, name: str) -> "QdrantBuild | None":
        build = self.current(name)
        return QdrantBuild(self._client, name, build) if build else None

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        lease = Lease(self._client, name, self._lease_seconds)
        with _reaching():
            lease.take()
        self._leases[name] = lease
        try:
            yield
        finally:
            lease.release()

    @_reaching()
    def publish(self, build: Build) -> None:
        """The build that this one replaces stays until the next, for requests that are on it."""
        name = build.manifest.info.name
        collection = _collection(name, build.manifest.info.build)
        lease = self._leases[name]
        lease.confirm()
        self._sweep(name)
        try:
            self._fill(collection, build)
            lease.confirm()
        except BaseException:
            with suppress(*QDRANT_FAILURES):
                self._client.delete_collection(collection)
            raise
        alias = models.CreateAlias(collection_name=collection, alias_name=_PREFIX + name)
        self._client.update_collection_aliases(
            [*self._unaliasing(name), models.CreateAliasOperation(create_alias=alias)]
        )

    @_reaching()
    def remove(self, name: str) -> None:
        self._client.update_collection_aliases(self._unaliasing(name))
        self._sweep(name)

    @_reaching()
    def _builds(self) -> dict[str, str]:
        return {
            alias.alias_name.removeprefix(_PREFIX): alias.collection_name.rpartition("_")[2]
            for alias in self._client.get_aliases().aliases
            if alias.alias_name.startswith(_PREFIX)
        }

    def _unaliasing(self, name: str) -> list[models.DeleteAliasOperation]:
        alias = models.DeleteAlias(alias_name=_PREFIX + name)
        return [models.DeleteAliasOperation(delete_alias=alias)] if self.current(name) else []

    def _sweep(self, name: str) -> None:
        current = _collection(name, self.current(name) or "")
        for collection in self._client.get_collections().collections:
            if collection.name.startswith(_collection(name, "")) and collection.name != current:
                self._client.delete_collection(collection.name)

    def _fill(self, collection: str, build: Build) -> None:
        width = build.entries[0].vectors.shape[1] if build.entries else 1
        self._client.create_collection(
            collection,
            vectors_config={"whole": models.VectorParams(size=width, distance=models.Distance.DOT)},
            sparse_vectors_config={"words": models.SparseVectorParams()},
            # Searches are exact, so that both stores give one verdict. A graph would go unused.
            hnsw_config=models.HnswConfigDiff(m=0),
        )
        self._client.create_payload_index(collection, "holds", models.PayloadSchemaType.KEYWORD)
        for points in _in_requests(_points(build)):
            self._client.upsert(collection, points)


class QdrantBuild:
    def __init__(self, client: QdrantClient, name: str, build: str) -> None:
        self._client = client
        self._collection = _collection(name, build)
        self.manifest = Manifest.parse(self._joined("manifest"), name)

    def nearest(self, vector: Vectors, n: int) -> list[int]:
        return self._best("whole", vector.tolist(), n, above=-math.inf)

    def matching(self, terms: Terms, n: int) -> list[int]:
        return self._best("words", _sparse(terms), n, above=0) if terms else []

    @_reaching()
    def entries(self, numbers: Sequence[int]) -> list[Entry]:
        found = {}
        for start in range(0, len(numbers), _POINTS_A_READ):
            some = list(numbers[start : start + _POINTS_A_READ])
            for payload in _payloads(self._client.retrieve(self._collection, some)):
                page = Page.model_validate_json(payload["page"])
                found[page.page] = unpack_entry(page, b64decode(payload["data"]))
        return [found[number] for number in numbers]

    @_reaching()
    def page(self, number: int) -> Page | None:
        if not 0 < number < 2**63:
            return None
        found = _payloads(self._client.retrieve(self._collection, [number], with_payload=["page"]))
        return Page.model_validate_json(found[0]["page"]) if found else None

    def pages(self) -> list[Page]:
        payloads = self._scroll("page", ["page"], _POINTS_A_READ)
        pages = (Page.model_validate_json(payload["page"]) for payload in payloads)
        return sorted(pages, key=lambda page: page.page)

    def part(self, name: Part) -> bytes:
        return self._joined(name)

    def _joined(self, holds: str) -> bytes:
        chunks = sorted(self._scroll(holds, ["start", "data"], 4), key=lambda chunk: chunk["start"])
        return b"".join(b64decode(chunk["data"]) for chunk in chunks)

    @_reaching()
    def _scroll(self, holds: str, keys: list[str], limit: int) -> list[dict[str, Any]]:
        payloads, offset = [], None
        while True:
            points, offset = self._client.scroll(
                self._collection, where("holds", holds), limit, offset=offset, with_payload=keys
            )
            payloads += _payloads(points)
            if offset is None:
                return payloads

    @_reaching()
    def _best(
        self, using: str, query: list[float] | models.SparseVector, n: int, above: float
    ) -> list[int]:
        """Qdrant orders equal scores as it likes, so this reads on to the end of a tie."""
        if not n or not self.manifest.info.searchable:
            return []
        limit = 2 * n
        while True:
            points = self._client.query_points(
                self._collection,
                query,
                using=using,
                limit=limit,
                search_params=models.SearchParams(exact=True),
                with_payload=False,
            ).points
            if len(points) < limit:
                break
            if points[n - 1].score - points[-1].score > TIE * points[0].score:
                break
            limit *= 4
        found = sorted((int(point.id), point.score) for point in points if point.score > above)
        scores = np.array([score for _, score in found], np.float32)
        return [found[row][0] for row in best_rows(scores, n)]


def _collection(name: str, build: str) -> str:
    return f"{_PREFIX}{name}_{build}"


def _sparse(terms: Terms) -> models.SparseVector:
    return models.SparseVector(indices=list(terms), values=list(terms.values()))


def _payloads(points: Iterable[models.Record]) -> list[dict[str, Any]]:
    return [point.payload or {} for point in points]


def _points(build: Build) -> Iterator[models.PointStruct]:
    entries = {entry.page.page: entry for entry in build.entries}
    for page in build.pages:
        payload = {"holds": "page", "page": page.model_dump_json()}
        vectors: dict[str, Any] = {}
        if entry := entries.get(page.page):
            payload["data"] = b64encode(pack_entry(entry)).decode()
            vectors = {"whole": entry.vectors[0].tolist(), "words": _sparse(entry.terms)}
        yield models.PointStruct(id=page.page, vector=vectors, payload=payload)
    blobs = [("manifest", build.manifest.model_dump_json().encode()), *build.parts.items()]
    for holds, blob in blobs:
        for start in range(0, len(blob), _CHUNK_BYTES):
            data = b64encode(blob[start : start + _CHUNK_BYTES]).decode()
            yield models.PointStruct(
                id=str(uuid.uuid4()),
                vector={},
                payload={"holds": holds, "start": start, "data": data},
            )


def _in_requests(points: Iterable[models.PointStruct]) -> Iterator[list[models.PointStruct]]:
    batch: list[models.PointStruct] = []
    size = 0
    for point in points:
        if size >= _CHUNK_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(point)
        size += sum(len(str(value)) for value in (point.payload or {}).values())
    yield batch
