"""Turns the rows of a table, or the objects of a JSON file, into records."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from almanac_contracts.errors import TooLargeError
from almanac_contracts.pages import Record
from almanac_index.sources.columns import Columns, require_columns
from almanac_index.sources.harvest import MAX_ROWS, Gathering, Remark
from almanac_search.readme.app_file import app_strings
from almanac_search.readme.card import read_card
from almanac_search.readme.prose import reduce_readme, says_little
from almanac_search.readme.values import is_day_first, is_nothing, make_record

_UNPUBLISHED = re.compile(r"draft|hidden|withdrawn|spam", re.IGNORECASE)
_FOOTER = re.compile(r"(grand |sub)?totals?:?|[-=`*_ ]+", re.IGNORECASE)
_DEVPOST_SUBMISSION = re.compile(r"https?://[\w-]+\.devpost\.com/submissions/(\d+)")
# Devpost writes the month first, wherever the event is.
_DEVPOST_DATES = {"Project Created At", "Submission Created At"}


@dataclass(frozen=True)
class Row:
    where: str
    cells: Mapping[str, object]
    problems: tuple[str, ...] = ()


def gather_rows(source: Iterable[Row], mapping: Columns) -> Gathering:
    rows = list(islice(source, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise TooLargeError(f"more than {MAX_ROWS:,} rows. Split it into several fields.")
    gathering = Gathering()
    if not rows:
        return gathering
    names = list(dict.fromkeys(name for row in rows for name in row.cells))
    columns = require_columns(names, mapping)
    if not columns.keys() & {"summary", "description", "readme"}:
        reason = 'no column says what a project does; name one with --column "description=COLUMN"'
        gathering.warnings.append(Remark("every row", reason))
    day_first = _date_order(rows, columns.get("created_at", ()))

    places: dict[object, int] = {}
    for row in rows:
        values = {part: _value(row, chosen) for part, chosen in columns.items()}
        if unpublished := _UNPUBLISHED.search(str(values.get("status"))):
            gathering.skip(row.where, unpublished[0].lower())
            continue
        record, problems = make_record(_described(values), day_first)
        if not record.title:
            gathering.skip(row.where, "no title")
            continue
        if _FOOTER.fullmatch(record.title) and not (record.summary or record.description):
            gathering.skip(row.where, "not a project")
            continue
        record = _with_devpost_id(record)
        # With neither id nor link, two like rows may be two entries: that is for `twins` to say.
        key = record.id or ((record.url, record.title) if record.url else row.where)
        if key in places:
            gathering.skip(row.where, _merge(gathering, places[key], record))
        else:
            places[key] = len(gathering.records)
            gathering.add(row.where, record, (*row.problems, *problems))
    return gathering


def _value(row: Row, chosen: Sequence[str]) -> object:
    if len(chosen) == 1:
        return row.cells.get(chosen[0])
    return [cell for name in chosen if not is_nothing(cell := row.cells.get(name))]


def _described(values: Mapping[str, object]) -> Mapping[str, object]:
    """A `projects.json` may carry each project's README and app file in place of a description."""
    readme, app = values.get("readme"), values.get("app")
    if not is_nothing(values.get("description")) or not (readme or app):
        return values
    description = reduce_readme(read_card(str(readme or "")).body).text
    if says_little(description):
        description += f"\n\n{app_strings(str(app or ''))}"
    return {**values, "description": description}


def _date_order(rows: Sequence[Row], chosen: Sequence[str]) -> bool | None:
    day_first = is_day_first(_value(row, chosen) for row in rows)
    return False if day_first is None and _DEVPOST_DATES.intersection(chosen) else day_first


def _with_devpost_id(record: Record) -> Record:
    """A submission's address changes with its title, but the number in it does not."""
    if record.id is None and (submission := _DEVPOST_SUBMISSION.match(record.url or "")):
        return record.model_copy(update={"id": f"devpost:{submission[1]}"})
    return record


def _merge(gathering: Gathering, place: int, repeat: Record) -> str:
    """Devpost's older export has a row for each prize entered. Gives the reason for the skip."""
    first = gathering.records[place]
    if first.title != repeat.title:
        return "another project has the same id"
    tags = tuple(dict.fromkeys(first.tags + repeat.tags))
    gathering.records[place] = first.model_copy(update={"tags": tags})
    return "a further row of the same project"
