"""Gives pages their track and goals: from their tags, or failing that from what they say."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from almanac_contracts.models import Embedder
from almanac_contracts.packs import EventPack, Goal, Track, fold, phrases_in
from almanac_contracts.pages import Page
from almanac_search.search_index import Entry
from almanac_search.vector_cache import embed_once

# A page whose lead over its second track is under this share of the field's median lead gets none.
_CLEAR_LEAD = 0.2


def prizes_by_tag(pack: EventPack) -> dict[str, Track | Goal]:
    """Keyed by the folded tag. A track's bare id counts; a goal's (`demo`) would mislead."""
    by_id: dict[str, Track | Goal] = {fold(track.id): track for track in pack.tracks}
    return by_id | {fold(tag): prize for prize in pack.prizes for tag in prize.tags}


def labelled(pages: Iterable[Page], pack: EventPack, likely: Mapping[int, str]) -> Iterator[Page]:
    """Yields the pages with their tracks and goals set. `likely` is from `likely_tracks`."""
    by_tag = prizes_by_tag(pack)
    for page in pages:
        bare = page.model_copy(update={"track": None, "track_inferred": False})
        tagged = with_entries(bare, by_tag)
        guess = None if tagged.track else _named_track(page, pack.tracks) or likely.get(page.page)
        inferred = {"track": guess, "track_inferred": True}
        yield tagged.model_copy(update=inferred) if guess else tagged


def with_entries(page: Page, by_tag: Mapping[str, Track | Goal]) -> Page:
    """Returns the page with the tracks and goals that its tags enter it for."""
    entered = {by_tag[tag].id: by_tag[tag] for tag in map(fold, page.tags) if tag in by_tag}
    tracks = tuple(name for name, prize in entered.items() if isinstance(prize, Track))
    goals = tuple(name for name, prize in entered.items() if isinstance(prize, Goal))
    first = {"track": tracks[0], "track_inferred": False} if tracks else {}
    return page.model_copy(update={"tracks": tracks, "goals": goals, **first})


def _named_track(page: Page, tracks: Sequence[Track]) -> str | None:
    """A one-word name such as "Health" turns up in prose by chance, so it needs "track" too."""
    names = {t.name if " " in t.name else f"{t.name} track": t.id for t in tracks}
    if not names:
        return None
    return _only(names[name] for name in phrases_in(f"{page.summary} {page.description}", names))


def _only(ids: Iterable[str]) -> str | None:
    distinct = set(ids)
    return distinct.pop() if len(distinct) == 1 else None


def likely_tracks(
    entries: Sequence[Entry], pack: EventPack, embedder: Embedder, cache: Path
) -> dict[int, str]:
    """The nearest track's centre, by page number. Only differences between cosines are used."""
    if len(pack.tracks) < 2 or not entries:
        return {}
    centres, by_tag = {}, prizes_by_tag(pack)
    for track in pack.tracks:
        texts = [f"{track.name}. {track.description}", *track.examples]
        centres[track.id] = embed_once(embedder, texts, "document", cache).sum(0)
    numbers = []
    for entry in entries:
        numbers.append(entry.page.page)
        for entered in with_entries(entry.page, by_tag).tracks:
            centres[entered] += entry.vectors[0]
    directions = np.stack([centre / np.linalg.norm(centre) for centre in centres.values()], axis=1)
    closeness = np.array([entry.vectors[0] @ directions for entry in entries])
    ranked = np.sort(closeness, axis=1)
    leads = ranked[:, -1] - ranked[:, -2]
    clear = leads > _CLEAR_LEAD * np.median(leads)
    return {
        number: pack.tracks[best].id
        for number, best, is_clear in zip(numbers, closeness.argmax(axis=1), clear, strict=True)
        if is_clear
    }
