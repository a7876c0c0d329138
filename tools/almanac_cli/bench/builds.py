"""What a refresh saves, and how the work on a field grows with it."""

import tracemalloc
from collections.abc import Callable, Iterator

from almanac_cli.bench.fields import grow, short_records
from almanac_cli.bench.rig import Rig
from almanac_cli.bench.rows import Row, seconds
from almanac_contracts.gaps import GapQuery
from almanac_search.library import FieldLibrary
from almanac_search.twins import find_twins
from almanac_search.views import StoredField

_CHANGED_ONE_IN = 100
# Ten times the pages would cost 10 times as much if the work were linear, and 100 if quadratic.
_ABOUT_LINEAR = 15


def refresh(rig: Rig) -> Iterator[Row]:
    builder = rig.wiring.builder
    records = short_records(rig.seed.entries, rig.scaled(5_000))
    # Loads the model, and whatever a build imports.
    builder.build("warm", records[:10])
    full = seconds(builder.build, "refreshed", records)
    for row in range(0, len(records), _CHANGED_ONE_IN):
        rewritten = f"Rewritten for round {row}. {records[-row - 1].description}"
        records[row] = records[row].model_copy(update={"description": rewritten})
    yield Row(
        what=f"refresh with 1% of {len(records):,} pages changed",
        unit="s",
        measured=seconds(builder.build, "refreshed", records),
        baseline=full,
        aim="sooner by",
        target=20,
    )


def growth(rig: Rig) -> Iterator[Row]:
    """Memory is traced, which slows both sizes alike."""
    small = rig.scaled(5_000, least=10)

    def opened(pages: int) -> StoredField:
        return FieldLibrary(rig.wiring.builder).field(f"grown-{pages}")

    jobs: dict[str, Callable[[int], object]] = {
        "index": lambda pages: grow(rig.wiring.builder, rig.seed, f"grown-{pages}", pages),
        "map": lambda pages: opened(pages).atlas().model_dump_json(),
        "gaps": lambda pages: opened(pages).gaps(GapQuery(n=20)),
        "twins": lambda pages: find_twins(opened(pages).entries()),
    }
    for name, job in jobs.items():
        # Whatever is imported or cached on first use belongs to neither size.
        job(small // 10)
        what = f"{name}, {10 * small:,} pages against {small:,}"
        before, after = _cost(job, small), _cost(job, 10 * small)
        for unit in ("GB",) if name == "twins" else ("GB", "s"):
            yield Row(
                what=f"{'time' if unit == 's' else 'memory'} for {what}",
                unit=unit,
                measured=after[unit],
                baseline=before[unit],
                aim="at most",
                target=_ABOUT_LINEAR,
            )


def _cost(job: Callable[[int], object], pages: int) -> dict[str, float]:
    tracemalloc.start()
    try:
        return {"s": seconds(job, pages), "GB": tracemalloc.get_traced_memory()[1] / 1e9}
    finally:
        tracemalloc.stop()
