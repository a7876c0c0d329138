"""Reads and embeds a field's pages, and never a text whose vector is already known."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np

from almanac_contracts.models import Embedder, Vectors
from almanac_contracts.pages import Page
from almanac_search.search_index import Entry
from almanac_search.verdict.passages import Reading, read_project
from almanac_serving.progress import Progress

# All that a reading may draw on.
_wording = attrgetter("title", "summary", "description", "tags", "models")


def embed_pages(
    pages: Sequence[Page],
    earlier: Mapping[int, Entry],
    embedder: Embedder,
    progress: Progress,
    batch: int,
) -> list[Entry]:
    """Returns an entry for each page that is not blank, in page order.

    `earlier` holds entries by page number, from the same embedder and the same reading.
    """
    entries: list[Entry] = []
    readings: list[tuple[Page, Reading]] = []
    known: dict[str, Vectors] = {}
    for done, page in enumerate(pages, 1):
        before = earlier.get(page.page)
        if before and _wording(before.page) == _wording(page):
            entries.append(replace(before, page=page))
        elif reading := read_project(page):
            readings.append((page, reading))
            if before and (old := read_project(before.page)):
                known.update(zip(old.texts, before.vectors, strict=True))
        progress("Reading pages", done, len(pages))

    texts = (text for _, reading in readings for text in reading.texts if text not in known)
    known |= _embed(texts, embedder, progress, batch)
    entries += [
        Entry(page, reading.passages, np.stack([known[t] for t in reading.texts]), reading.terms)
        for page, reading in readings
    ]
    return sorted(entries, key=lambda entry: entry.page.page)


def _embed(
    texts: Iterable[str], embedder: Embedder, progress: Progress, batch: int
) -> dict[str, Vectors]:
    # Texts of like length pad each other least. Longest first, the time left is never understated.
    ordered = sorted(dict.fromkeys(texts), key=len, reverse=True)
    vectors: dict[str, Vectors] = {}
    for start in range(0, len(ordered), batch):
        progress("Embedding passages", start, len(ordered))
        some = ordered[start : start + batch]
        vectors.update(zip(some, embedder.embed(some, "document"), strict=True))
        progress("Embedding passages", len(vectors), len(ordered))
    return vectors
