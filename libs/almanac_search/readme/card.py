"""Reads a README's front matter, however it is broken."""

import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass

import yaml

MAX_FRONT_MATTER_CHARS = 20_000

_MAX_BRACKETS = 50
_TEXT_KEYS = (
    *("title", "short_description", "description", "app_file", "sdk", "url"),
    *("status", "draft", "published"),
)
_LIST_KEYS = ("tags", "models", "datasets")
_OPENING = re.compile(r"[\s\ufeff]*-{3,}[ \t]*\n")
_CLOSING = re.compile(r"^(?:-{3,}|\.{3})[ \t]*$", re.MULTILINE)
_KEY = re.compile(r"""^["']?(\w[\w-]{0,63})["']?[ \t]*:""", re.MULTILINE)
_ALIAS = re.compile(r"(?:^|[\s\[,])\*[\w-]+[ \t]*(?:$|[,\]])", re.MULTILINE)


@dataclass(frozen=True)
class Card:
    texts: Mapping[str, str]
    lists: Mapping[str, list[str]]
    body: str
    # What the Hub would stumble on.
    problems: tuple[str, ...] = ()


def read_card(readme: str) -> Card:
    """Reads each key on its own, so that a broken one costs no other. It never raises."""
    front, body, problems = _split(re.sub(r"\r\n?", "\n", readme).replace("\xa0", " "))
    texts, lists = {}, {}
    parts = _KEY.split(textwrap.dedent(front))
    for key, written in dict(zip(map(str.lower, parts[1::2]), parts[2::2], strict=True)).items():
        if key not in _TEXT_KEYS + _LIST_KEYS:
            continue
        try:
            value = _load(key, written)
        except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
            if _ALIAS.search(written):
                problems.append(f"{key} left out: YAML aliases are not followed")
                continue
            problems.append(f"{key} is not valid YAML and was read as plain text")
            value = None
        if key in _LIST_KEYS:
            lists[key] = _items(value, written)
        elif (text := value if isinstance(value, str) else written).strip() not in ("~", "null"):
            texts[key] = text.strip()
    return Card(texts, lists, body, tuple(problems))


def _load(key: str, written: str) -> object:
    # PyYAML's time grows with the square of the nesting.
    if written.count("[") + written.count("{") > _MAX_BRACKETS:
        raise ValueError(key)
    # BaseLoader builds only strings, lists and dicts, so `No` and `3.10` stay as typed.
    return yaml.load(f"{key}: {written}", yaml.BaseLoader)[key]


def _split(readme: str) -> tuple[str, str, list[str]]:
    """Returns the front matter, the body, and what is wrong with the fences."""
    opening = _OPENING.match(readme)
    if not opening:
        return "", readme.lstrip("\ufeff"), []
    rest = readme[opening.end() :]
    closing = _CLOSING.search(rest)
    front = rest[: closing.start()] if closing else rest.partition("\n\n")[0]
    body = rest[closing.end() if closing else len(front) :]
    if len(front) > MAX_FRONT_MATTER_CHARS:
        return "", body, [f"front matter left out: over {MAX_FRONT_MATTER_CHARS:,} characters"]
    if _KEY.search(textwrap.dedent(front)):
        return front, body, [] if closing else ["the front matter has no closing ---"]
    if closing and front.lstrip().startswith("- "):
        return "", body, ["front matter left out: it is a list, not keys and values"]
    # The dashes were only a rule above the text.
    return "", rest, []


def _items(value: object, written: str) -> list[str]:
    """Nested lists are not entered: with aliases, a few lines can unfold into billions."""
    if isinstance(value, str):
        return [value]
    if not isinstance(value, list):
        return [line.strip().removeprefix("-") for line in written.splitlines()]
    items = []
    for item in value:
        if isinstance(item, str):
            items.append(item)
        elif isinstance(item, dict):
            # `- track: wood`, with a space, is a mapping to YAML.
            items += [f"{key}: {part}" for key, part in item.items() if isinstance(part, str)][:1]
    return items
