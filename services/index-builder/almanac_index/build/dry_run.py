"""Shows what a build would publish, with no model and no change to the field."""

from collections.abc import Sequence
from pathlib import Path

from almanac_contracts.base import Value
from almanac_index.build.builder import merge_columns
from almanac_index.build.numbering import number_pages
from almanac_index.build.predecessor import Predecessor
from almanac_index.sources import Remark, read_source
from almanac_serving.progress import Progress


class ReadPage(Value):
    id: str
    title: str
    url: str | None
    tags: tuple[str, ...]
    # The summary, then the description.
    text: str


class DryRun(Value):
    pages: tuple[ReadPage, ...]
    skipped: tuple[Remark, ...]
    warnings: tuple[Remark, ...]


def dry_run(
    source: str,
    name: str,
    previous: Predecessor,
    columns: Sequence[str],
    cache: Path,
    progress: Progress,
) -> DryRun:
    """Reads a source as a build of the field would, with the field's own columns and ids."""
    harvest = read_source(
        source,
        columns=merge_columns(previous.columns, columns),
        cache=cache,
        advance=lambda done, total: progress("Reading the source", done, total),
    )
    pages, _ = number_pages(name, harvest.records, previous)
    shown = tuple(
        ReadPage(
            id=page.id,
            title=page.title,
            url=page.url,
            tags=page.tags,
            text="\n\n".join(filter(None, (page.summary, page.description))),
        )
        for page in pages
    )
    return DryRun(pages=shown, skipped=harvest.skipped, warnings=harvest.warnings)
