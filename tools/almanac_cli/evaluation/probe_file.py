"""Reads a user's labelled ideas."""

from collections.abc import Collection
from pathlib import Path

from pydantic import ValidationError

from almanac_contracts.errors import BadInputError
from almanac_search.verdict.examples import Probe
from almanac_serving.text_file import read_lines


def read_probes(path: Path, page_ids: Collection[str]) -> list[Probe]:
    """JSON Lines. A page that the field lacks is an error: it would count as a miss."""
    probes = [
        _parse(line, f"{path}, line {number}", page_ids)
        for number, line in enumerate(read_lines(path), start=1)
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
