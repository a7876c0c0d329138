"""Where fields are kept: memory-mapped files, or Qdrant."""

from almanac_index.stores.store import FieldStore

__all__ = ["FieldStore"]
