"""Names clusters, from the field's own phrases and from a list of everyday headings."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import capwords

import numpy as np

from almanac_contracts.models import Embedder, Vectors
from almanac_search.atlas.phrases import in_general, is_container, noun_phrases
from almanac_search.search_index import Entry
from almanac_search.vector_cache import embed_once
from almanac_search.verdict.words import stems

_OPENING_CHARS = 500
_PHRASES = 5
# A phrase from fewer of a cluster's pages names those pages, not the cluster.
_LEAST_PAGES = 3
_LEAST_SHARE = 0.1
# In standard deviations over all pages and labels.
_GOOD_FIT = 2.5
# The share of a cluster's pages that a second label must newly cover.
_LEAST_GAIN = 0.14


def name_clusters(
    clusters: Sequence[Sequence[Entry]], embedder: Embedder, cache: Path
) -> list[str]:
    """A different name for each cluster, such as "Dreams & Journaling"."""
    headings = files(__package__).joinpath("headings.txt").read_text("utf-8").splitlines()
    shares = _own_phrases(clusters)
    own = sorted({phrase for share in shares for phrase in share} - set(headings))
    vectors = embed_once(embedder, headings, "query", cache)
    if own:
        vectors = np.vstack([vectors, embedder.embed(own, "query")])
    labels = [*headings, *own]

    fits = [np.stack([entry.vectors[0] for entry in members]) @ vectors.T for members in clusters]
    everywhere = np.vstack(fits)
    # What fits the whole field, as "Blockchain" does a crypto event, tells no clusters apart.
    usual = everywhere.mean(0) * (0.5 if len(clusters) > 1 else 0)
    middle, spread = (everywhere - usual).mean(), (everywhere - usual).std() or 1
    names: dict[int, str] = {}
    for row in sorted(range(len(clusters)), key=lambda row: -len(clusters[row])):
        allowed = [*range(len(headings)), *(labels.index(phrase) for phrase in shares[row])]
        fit = (fits[row] - usual - middle)[:, allowed] / spread
        fit += [shares[row].get(labels[column], 0) for column in allowed]
        names[row] = _choose([labels[column] for column in allowed], fit, set(names.values()))
    return [names[row] for row in range(len(clusters))]


def _choose(labels: Sequence[str], fit: Vectors, taken: set[str]) -> str:
    """The label that fits the pages best, and another if many of them fit that one better."""
    used = {part for name in taken for part in name.split(" & ")}
    free = [row for row, label in enumerate(labels) if label not in used]
    # Each page counts once at most, so that one perfect match cannot name a crowd.
    covers = 1 / (1 + np.exp(2 * (_GOOD_FIT - fit)))
    best = max(free, key=lambda row: covers[:, row].mean())
    gains = (covers - covers[:, [best]]).clip(min=0).mean(0)
    distinct = [row for row in free if set(stems(labels[row])).isdisjoint(stems(labels[best]))]
    second = max(distinct, key=lambda row: gains[row])
    return f"{labels[best]} & {labels[second]}" if gains[second] >= _LEAST_GAIN else labels[best]


def _own_phrases(clusters: Sequence[Sequence[Entry]]) -> list[dict[str, float]]:
    """For each cluster, its most telling phrases, each with the share of its pages that use it."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    counts = [Counter[str]() for _ in clusters]
    for members, count in zip(clusters, counts, strict=True):
        for entry in members:
            for term, spelling in _terms(entry).items():
                count[term] += 1
                spellings[term][spelling] += 1
    pages = sum(map(len, clusters))
    found = []
    for members, count in zip(clusters, counts, strict=True):
        least = max(_LEAST_PAGES, _LEAST_SHARE * len(members))
        shares = {term: uses / len(members) for term, uses in count.items() if uses >= least}
        merit = {
            term: share * math.log(share * pages / spellings[term].total()) * len(term.split())
            for term, share in shares.items()
        }
        best = sorted(merit, key=lambda term: (-merit[term], term))[:_PHRASES]
        found.append({_heading(spellings[term]): shares[term] for term in best})
    return found


def _terms(entry: Entry) -> dict[str, str]:
    """The one- and two-word nouns of a page's opening: how each is spelt, by its stems."""
    found = {}
    for phrase in noun_phrases("\n".join(entry.passages)[:_OPENING_CHARS]):
        for end, head in enumerate(phrase.words, 1):
            if not is_container(head):
                for spelling in (head, " ".join(phrase.words[max(end - 2, 0) : end])):
                    found[" ".join(stems(spelling))] = spelling
    return found


def _heading(spellings: Counter[str]) -> str:
    """The commonest spelling, in the general form, with its own capitals if it is like "DeFi"."""
    *modifiers, head = spellings.most_common(1)[0][0].split()
    words = (*modifiers, in_general(head))
    return " ".join(word if word[1:] != word[1:].lower() else capwords(word, "-") for word in words)
