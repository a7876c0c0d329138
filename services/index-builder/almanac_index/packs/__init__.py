"""Loads event packs: those that ship here, and an organiser's own."""

import re
import tomllib
from importlib.resources import files
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import ErrorDetails
from rapidfuzz import process

from almanac_contracts.errors import BadInputError, TooLargeError
from almanac_contracts.limits import MAX_DOCUMENT_BYTES
from almanac_contracts.packs import EventPack
from almanac_serving.text_file import decode_text

GENERIC_PACK = "generic"

_MISTAKES_NAMED = 20
_MAX_KEY_PARTS = 32
# tomllib's memory grows with the square of a dotted key's parts.
_DEEP_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{_MAX_KEY_PARTS}}}"""
)


def shipped_packs() -> list[str]:
    names = (file.name for file in files(__name__).iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


def load_pack(name_or_path: str | Path = GENERIC_PACK) -> EventPack:
    """Loads a shipped pack by its name, or a TOML file. A mistake is named by its key."""
    shipped = shipped_packs()
    file = (
        files(__name__) / f"{name_or_path}.toml"
        if str(name_or_path) in shipped
        else Path(name_or_path).expanduser()
    )
    name = f"event pack {name_or_path}"
    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_DOCUMENT_BYTES + 1)
        if len(content) > MAX_DOCUMENT_BYTES:
            raise TooLargeError(f"{name} is larger than {MAX_DOCUMENT_BYTES >> 20} MB.")
        text = decode_text(content, name)
        if _DEEP_KEY.search(text):
            raise TooLargeError(f"{name} has a key of more than {_MAX_KEY_PARTS} parts.")
        return EventPack.model_validate(tomllib.loads(text))
    except OSError as error:
        cause = f"{error.strerror}. Give a TOML file, or one of: {', '.join(shipped)}"
    except ValidationError as error:
        cause = "; ".join(map(_mistake, error.errors()[:_MISTAKES_NAMED]))
    except RecursionError:
        cause = "its lists or tables nest too deeply"
    except ValueError as error:
        cause = f"not valid TOML: {error}"
    raise BadInputError(f"{name}: {cause}.")


def _mistake(error: ErrorDetails) -> str:
    """Describes a mistake, counting from 1 as a reader of the file does: `tracks[2].name`."""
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
