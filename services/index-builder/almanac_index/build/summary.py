"""What a build changed."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter

from almanac_contracts.base import Value
from almanac_contracts.fields import FieldInfo
from almanac_contracts.pages import Record
from almanac_index.sources import Harvest, Remark
from almanac_search.stores.store import Build

_PLACES_NAMED = 5
_from_source = attrgetter(*Record.model_fields)


class Tally(Value):
    reason: str
    count: int
    # The first few rows, files or Spaces.
    where: tuple[str, ...]

    def describe(self) -> str:
        places = ", ".join(self.where) + (", ..." if self.count > len(self.where) else "")
        # File names and cells come from the source, and must not steer the terminal.
        return "".join(filter(str.isprintable, f"{self.count:,}: {self.reason} ({places})"))


class BuildSummary(Value):
    field: FieldInfo
    added: int
    changed: int
    removed: int
    unchanged: int
    # Rows that gave no page, and rows that lost a value on the way.
    skipped: tuple[Tally, ...] = ()
    warnings: tuple[Tally, ...] = ()

    def describe(self) -> str:
        info = self.field
        lines = [
            f"The field {info.name} has {info.pages:,} page{'s' * (info.pages != 1)}: "
            f"{self.added:,} added, {self.changed:,} changed, {self.removed:,} removed, "
            f"{self.unchanged:,} unchanged, {sum(t.count for t in self.skipped):,} skipped.",
            *(f"  Skipped {tally.describe()}" for tally in self.skipped),
            *(f"  Warning on {tally.describe()}" for tally in self.warnings),
        ]
        if not info.searchable:
            lines.append("No page says what its project does, so every verdict will be unclear.")
        elif blank := info.pages - info.searchable:
            lines.append(f"Listed but never cited, as empty or untouched templates: {blank:,}.")
        if info.private:
            lines.append("It is private: over HTTP it takes one of the keys in ALMANAC_API_KEYS.")
        return "\n".join(lines)


def summarise(build: Build, previous: Build | None, harvest: Harvest | None) -> BuildSummary:
    before = {page.page: page for page in previous.pages} if previous else {}
    kept = [page for page in build.pages if page.page in before]
    changed = sum(_from_source(page) != _from_source(before[page.page]) for page in kept)
    return BuildSummary(
        field=build.manifest.info,
        added=len(build.pages) - len(kept),
        changed=changed,
        removed=len(before) - len(kept),
        unchanged=len(kept) - changed,
        skipped=_tallies(harvest.skipped if harvest else ()),
        warnings=_tallies(harvest.warnings if harvest else ()),
    )


def _tallies(remarks: Sequence[Remark]) -> tuple[Tally, ...]:
    places = defaultdict(list)
    for remark in remarks:
        places[remark.reason].append(remark.where)
    return tuple(
        Tally(reason=reason, count=len(where), where=tuple(where[:_PLACES_NAMED]))
        for reason, where in places.items()
    )
