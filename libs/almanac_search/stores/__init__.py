"""Where fields are kept: memory-mapped files, or Qdrant."""

from almanac_search.stores.store import FieldStore

__all__ = ["FieldStore"]
