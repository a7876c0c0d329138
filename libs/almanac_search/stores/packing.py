"""An entry's vectors, terms and passages as one run of bytes, the same in every store."""

import json
import struct

import numpy as np

from almanac_contracts.pages import Page
from almanac_search.search_index import Entry

# Rows of vectors, their width, and the number of terms.
_HEADER = struct.Struct("<III")


def pack_entry(entry: Entry) -> bytes:
    return b"".join(
        [
            _HEADER.pack(*entry.vectors.shape, len(entry.terms)),
            entry.vectors.astype("<f4").tobytes(),
            np.fromiter(entry.terms, "<u4").tobytes(),
            np.fromiter(entry.terms.values(), "<f4").tobytes(),
            json.dumps(entry.passages).encode(),
        ]
    )


def unpack_entry(page: Page, data: bytes) -> Entry:
    rows, width, count = _HEADER.unpack_from(data)
    terms_at = _HEADER.size + 4 * rows * width
    weights_at, passages_at = terms_at + 4 * count, terms_at + 8 * count
    terms = np.frombuffer(data, "<u4", count, terms_at).tolist()
    weights = np.frombuffer(data, "<f4", count, weights_at).tolist()
    return Entry(
        page=page,
        passages=tuple(json.loads(data[passages_at:])),
        vectors=np.frombuffer(data, "<f4", rows * width, _HEADER.size).reshape(rows, width),
        terms=dict(zip(terms, weights, strict=True)),
    )
