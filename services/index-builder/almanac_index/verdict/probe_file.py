"""Reads a user's labelled ideas."""

from collections.abc import Collection
from pathlib import Path

from pydantic import ValidationError

from almanac_contracts.errors import BadInputError
from almanac_index.verdict.examples import Probe


def read_probes(path: Path, page_ids: Collection[str]) -> list[Probe]:
    """JSON Lines. A page that the field lacks is an error: it would count as a miss."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise BadInputError(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise BadInputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    probes = [
        _parse(line, f"{path}, line {number}", page_ids)
        for number, line in enumerate(lines, start=1)
        if line.strip()
    ]
    if not probes:
        raise BadInputError(f"{path} holds no ideas.")
    return probes


def _parse(line: str, where: str, page_ids: Collection[str]) -> Probe:
    try:
        probe = Probe.model_validate_json(line)
    except ValidationError as error:
        fault = error.errors()[0]
        raise BadInputError(": ".join([where, *map(str, fault["loc"]), fault["msg"]])) from error
    for page_id in probe.echoes:
        if page_id not in page_ids:
            raise BadInputError(f"{where}: the field has no page with the id {page_id!r}.")
    return probe
