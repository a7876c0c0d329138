"""How a project's text becomes what is searched."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from almanac_contracts.models import Embedder, Vectors
from almanac_contracts.pages import Page, Record
from almanac_search.search_index import Entry, Terms
from almanac_search.verdict.asides import without_asides
from almanac_search.verdict.filler import telling_stems
from almanac_search.verdict.sections import Topic, sort_sentences
from almanac_search.verdict.words import page_terms

# Raised whenever a page would be read differently, so that stored fields are read again.
READING_VERSION = 1

_MOST_CHARS = 20_000
_WHOLE_WORDS = 180
_LEAST_PASSAGE_WORDS = 8
_MOST_PASSAGE_WORDS = 90
_MOST_PASSAGES = 8
_MOST_MOTIVE_PASSAGES = 3


@dataclass(frozen=True)
class Reading:
    whole: str
    passages: tuple[str, ...]
    terms: Terms

    @property
    def texts(self) -> tuple[str, ...]:
        """What to embed, as documents: one text for each row of `Entry.vectors`."""
        return tuple(map(without_asides, (self.whole, *self.passages)))


def _passages(sentences: Sequence[str]) -> list[str]:
    """Runs of whole sentences, longer where that lets the few passages cover more of the page."""
    total = sum(len(sentence.split()) for sentence in sentences)
    least = min(max(_LEAST_PASSAGE_WORDS, total // _MOST_PASSAGES), _MOST_PASSAGE_WORDS // 2)
    runs: list[list[str]] = []
    for sentence in sentences:
        if not runs or len(runs[-1]) >= least:
            runs.append([])
        runs[-1] += sentence.split()
    if len(runs) > 1 and len(runs[-1]) < _LEAST_PASSAGE_WORDS:
        runs[-2:] = [runs[-2] + runs[-1]]
    return [
        " ".join(run[start : start + _MOST_PASSAGE_WORDS])
        for run in runs
        for start in range(0, len(run), _MOST_PASSAGE_WORDS)
    ]


def _says_something(text: str) -> bool:
    # Scripts without spaces put a whole clause in one "word".
    telling = telling_stems(text)
    return len(telling) >= 2 or any(len(stem) >= 6 and not stem.isascii() for stem in telling)


def read_project(project: Record | Page) -> Reading | None:
    """Nothing for an empty page or an untouched template."""
    told = sort_sentences(project.description[:_MOST_CHARS])
    summary = " ".join(sort_sentences(project.summary[:_MOST_CHARS])[Topic.PROJECT])
    tagline = [] if summary in project.description else [summary]
    about = _passages(tagline) + _passages(told[Topic.PROJECT])
    motive = _passages(told[Topic.MOTIVE])[:_MOST_MOTIVE_PASSAGES]
    passages = about + motive or _passages(told[Topic.MAKING])
    text = " ".join(passages)
    if not _says_something(text):
        return None
    return Reading(
        whole=" ".join(f"{project.title}. {text}".split()[:_WHOLE_WORDS]),
        passages=tuple(passages[: _MOST_PASSAGES + _MOST_MOTIVE_PASSAGES]),
        terms=page_terms(
            f"{project.title} {text}",
            in_passing=" ".join([*told[Topic.MOTIVE], *told[Topic.MAKING], *project.tags]),
        ),
    )


def embed_readings(readings: Sequence[Reading], embedder: Embedder) -> list[Vectors]:
    """`Entry.vectors` for each reading. A text that occurs twice is embedded once."""
    texts = list(dict.fromkeys(text for reading in readings for text in reading.texts))
    if not texts:
        return []
    vectors = dict(zip(texts, embedder.embed(texts, "document"), strict=True))
    return [np.stack([vectors[text] for text in reading.texts]) for reading in readings]


def make_entries(pages: Sequence[Page], embedder: Embedder) -> list[Entry]:
    """An entry for each page that is not blank."""
    read = [(page, reading) for page in pages if (reading := read_project(page))]
    vectors = embed_readings([reading for _, reading in read], embedder)
    return [
        Entry(page, reading.passages, rows, reading.terms)
        for (page, reading), rows in zip(read, vectors, strict=True)
    ]
