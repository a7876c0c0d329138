"""Writes the manual's reference from the code: `python -m almanac_cli.reference FILE`."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, EnumType
from pathlib import Path
from typing import Any, get_args

from typer.main import get_command

from almanac_cli.main import build_cli
from almanac_gateway.settings import GatewaySettings
from almanac_index.service.settings import IndexSettings
from almanac_serving.settings import Settings

_HEAD = """\
# Reference

Every [command](#commands) and [setting](#settings).
`make contracts` writes this page from the code.
"""
_ABOUT_SETTINGS = """\
## Settings

Settings are environment variables, and an empty one counts as unset. The lab reads those in
[`.env.example`](../.env.example), which has a few for compose alone.
"""
_READERS: dict[type[Settings], str] = {
    Settings: "Shared",
    GatewaySettings: "The gateway",
    IndexSettings: "The index builder",
}


def reference() -> str:
    commands = _commands("almanac", get_command(build_cli()))
    return "\n".join([_HEAD, "## Commands\n", *commands, _ABOUT_SETTINGS, *_settings()])


def _commands(name: str, command: Any) -> Iterator[str]:
    for word, inner in sorted(getattr(command, "commands", {}).items()):
        if hasattr(inner, "commands"):
            yield from _commands(f"{name} {word}", inner)
            if not inner.invoke_without_command:
                continue
        yield f"### `{name} {word}`\n"
        yield f"{inner.help}\n"
        if rows := [_parameter(each) for each in inner.params if not each.hidden]:
            yield _table(["Argument or option", "Default", "Meaning"], rows)


def _parameter(parameter: Any) -> list[str]:
    if parameter.param_type_name == "argument":
        name = (parameter.metavar or parameter.name).upper()
    else:
        name = " / ".join([*parameter.opts, *parameter.secondary_opts])
        if not parameter.is_flag:
            name += " " + (parameter.metavar or parameter.name).upper()
    if parameter.multiple or parameter.nargs == -1:
        name += "..."
    meaning = parameter.help or ""
    annotation = parameter.type_descriptor.annotation
    for kind in (annotation, *get_args(annotation)):
        if isinstance(kind, EnumType):
            meaning += f" Choices: {', '.join(map(_shown, kind))}."
    # A flag that is off until it is given has no default worth a cell.
    default = "" if parameter.default is False else _shown(parameter.default)
    return [f"`{name}`", "required" if parameter.required else default, meaning]


def _settings() -> Iterator[str]:
    for settings, reader in _READERS.items():
        rows = [
            [
                f"`ALMANAC_{name.upper()}`",
                "" if field.default_factory else _shown(field.default),
                field.description or "",
            ]
            for name, field in settings.model_fields.items()
            if settings is Settings or name not in Settings.model_fields
        ]
        yield f"### {reader}\n"
        yield _table(["Variable", "Default", "Meaning"], rows)


def _shown(value: object) -> str:
    if value in (None, "", (), [], {}):
        return ""
    value = value.value if isinstance(value, Enum) else value
    return f"`{json.dumps(value) if isinstance(value, bool) else value}`"


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines
    )


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(reference(), "utf-8")
