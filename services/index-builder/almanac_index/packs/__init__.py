"""Loads event packs: those that ship here, and an organiser's own."""

import tomllib
from importlib.resources import files
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import ErrorDetails
from rapidfuzz import process

from almanac_contracts.errors import BadInputError
from almanac_contracts.packs import EventPack

GENERIC_PACK = "generic"


def shipped_packs() -> list[str]:
    names = (file.name for file in files(__name__).iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


def load_pack(name_or_path: str | Path = GENERIC_PACK) -> EventPack:
    """A shipped pack by its name, or a TOML file. Every mistake in it is named by its key."""
    shipped = shipped_packs()
    file = (
        files(__name__) / f"{name_or_path}.toml"
        if str(name_or_path) in shipped
        else Path(name_or_path).expanduser()
    )
    try:
        return EventPack.model_validate(tomllib.loads(file.read_text(encoding="utf-8-sig")))
    except OSError as error:
        cause = f"{error.strerror}. Give a TOML file, or one of: {', '.join(shipped)}"
    except UnicodeDecodeError:
        cause = "not UTF-8 text. Save it as UTF-8"
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        cause = f"not valid TOML: {error}"
    except ValidationError as error:
        cause = "; ".join(map(_mistake, error.errors()))
    raise BadInputError(f"event pack {name_or_path}: {cause}.")


def _mistake(error: ErrorDetails) -> str:
    """Counts from 1, as someone who reads the file does: `tracks[2].name`."""
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in error["loc"])
    key = "".join(steps).lstrip(".")
    match error["type"]:
        case "extra_forbidden":
            return f"{key} is not a key of a pack{_suggestion(str(error['loc'][-1]))}"
        case "missing":
            return f"{key} is missing"
        case "tuple_type":
            return f"{key} must be a list"
        case "model_type" | "dict_type":
            return f"{key} must be a table"
        case "string_pattern_mismatch":
            return f"{key} may hold only lower-case letters, digits, - and _"
    cause = error["msg"].removeprefix("Value error, ")
    return f"{key}: {cause}" if key else cause


def _suggestion(unknown: str) -> str:
    schema = EventPack.model_json_schema()
    known = {key for table in (schema, *schema["$defs"].values()) for key in table["properties"]}
    close = process.extractOne(unknown, sorted(known), score_cutoff=80)
    if close and close[0] == unknown:
        return " at that place (a key belongs to the last [table] above it)"
    return f" (did you mean {close[0]}?)" if close else ""
