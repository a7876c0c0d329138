"""Holds a README's tags against the event's official ones."""

import re
from collections.abc import Iterator, Mapping, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from almanac_contracts.packs import EventPack, Goal, Track, fold
from almanac_contracts.reviews import Finding
from almanac_search.tracks import prizes_by_tag

_PLACEHOLDER = re.compile(r"[\[<{].*[\]>}]|\b(insert|todo|tbd|xxx+)\b|\bhere$|:$", re.IGNORECASE)
# One slip in a tag this long, two in a tag twice as long. Shorter words ("model", "modal") are
# one slip apart by chance.
_LETTERS_A_SLIP = 8


def tag_findings(
    tags: Sequence[str], claimed: Sequence[Track | Goal], pack: EventPack
) -> Iterator[Finding]:
    by_tag = prizes_by_tag(pack)
    meant = {tag: meant_prize(tag, by_tag) for tag in tags}
    namespaces = tuple(
        {p.tag.partition(":")[0] + ":" for p in pack.prizes if p.tag and ":" in p.tag}
    )
    allowed = set(map(fold, pack.other_tags))
    for tag, prize in meant.items():
        if _PLACEHOLDER.search(tag):
            yield Finding(code="placeholder_tag", message=f'The tag "{tag}" was never filled in.')
        elif fold(tag) in allowed:
            continue
        elif prize and (spelling := _better_spelling(tag, prize, tags)):
            message = f'The tag "{tag}" should be "{spelling}" to claim {prize.name}.'
            yield Finding(code="misspelt_tag", message=message)
        elif not prize and tag.lower().startswith(namespaces):
            yield Finding(code="unknown_tag", message=f'This event has no tag "{tag}".')
    for prize in claimed:
        if prize.tag and prize not in meant.values():
            message = f'The text names {prize.name}, but no tag claims it. Add "{prize.tag}".'
            yield Finding(code="untagged_claim", severity="advice", message=message)
    yield from _track_findings([prize for prize in claimed if isinstance(prize, Track)], pack)


def meant_prize(tag: str, by_tag: Mapping[str, Track | Goal]) -> Track | Goal | None:
    """Returns the track or goal that a tag claims, or would but for a slip of the finger."""
    folded = fold(tag)
    slips = min(2, (len(folded) + 1) // _LETTERS_A_SLIP)
    close = process.extractOne(folded, list(by_tag), scorer=OSA.distance, score_cutoff=slips)
    return by_tag[close[0]] if close else None


def _better_spelling(tag: str, prize: Track | Goal, tags: Sequence[str]) -> str | None:
    """A known variant is in order beside the official tag, or where there is none."""
    is_variant = fold(tag) in map(fold, (prize.id, *prize.tags))
    if is_variant and (prize.tag is None or prize.tag in tags):
        return None
    return prize.tag or prize.name.lower().replace(" ", "-")


def _track_findings(claimed: Sequence[Track], pack: EventPack) -> Iterator[Finding]:
    if len(claimed) > 1:
        names = " and ".join(track.name for track in claimed)
        message = f"It claims {names}. Check that the event lets one project enter several."
        yield Finding(code="several_tracks", severity="advice", message=message)
    elif pack.tracks and not claimed:
        options = " or ".join(f'"{track.tag or track.id}"' for track in pack.tracks)
        yield Finding(code="no_track", message=f"It claims no track. Add the tag {options}.")
