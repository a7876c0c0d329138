"""Picks a field store, and imports only that one's library."""

from pathlib import Path

from almanac_search.stores.store import FieldStore


def open_store(qdrant_url: str | None, folder: Path) -> FieldStore:
    """Returns the Qdrant at the URL if there is one, and otherwise the files in the folder."""
    if qdrant_url:
        from almanac_search.stores.qdrant import QdrantStore

        return QdrantStore.connect(qdrant_url)
    from almanac_search.stores.files import FileStore

    return FileStore(folder)
