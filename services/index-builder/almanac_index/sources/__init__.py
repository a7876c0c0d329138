"""Reads an event's projects from wherever its organiser keeps them."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from almanac_contracts.errors import BadInputError, TooLargeError
from almanac_index.sources.columns import parse_mapping
from almanac_index.sources.files import gather_file
from almanac_index.sources.harvest import Advance, Harvest, Remark

__all__ = ["Harvest", "Remark", "read_source"]


def read_source(
    source: str,
    *,
    columns: Sequence[str] = (),
    cache: Path | None = None,
    advance: Advance = lambda done, total: None,
) -> Harvest:
    """Reads `hf:ORG`, a file, or a folder of READMEs.

    `columns` holds `PART=COLUMN` pairs for headings that are not recognised. A crawl keeps what
    it has fetched under `cache`, so that the next one resumes and fetches only what changed.
    """
    mapping = parse_mapping(columns)
    path = Path(source).expanduser()
    try:
        found = gather_file(path, mapping)
    except OSError as error:
        raise BadInputError(f"{source}: {error.strerror}.") from None
    except (BadInputError, TooLargeError) as error:
        raise type(error)(f"{source}: {error}") from None
    return Harvest(
        tuple(found.records),
        tuple(found.skipped),
        tuple(found.warnings),
        origin=path.resolve().name,
        as_of=datetime.now(UTC).date(),
    )
