"""Makes a record of one project's README and, where that says little, its app file."""

import re
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath

from almanac_contracts.pages import Record
from almanac_search.readme.app_file import app_strings
from almanac_search.readme.card import Card
from almanac_search.readme.prose import boilerplate, reduce_readme, says_little
from almanac_search.readme.values import line, make_record


def repository_record(
    name: str, card: Card, read_file: Callable[[str], str], known: Mapping[str, object]
) -> tuple[Record, list[str]]:
    """The record, and what was wrong on the way to it.

    `name` is the repository's own, `read_file` gives a file in it or an empty string, and `known`
    holds the parts of the record that its host tells.
    """
    reduced = reduce_readme(card.body)
    description = reduced.text
    if says_little(description) and (app_file := _app_file(card)):
        description += f"\n\n{app_strings(read_file(app_file))}"
    summary = card.texts.get("short_description") or card.texts.get("description", "")
    titles = (card.texts.get("title"), known.get("title"), reduced.title, _spoken(name))
    record, problems = make_record(
        {
            "url": card.texts.get("url"),
            **known,
            "title": next(filter(None, map(line, titles)), "Untitled"),
            "summary": _unless_stock(summary or line(known.get("summary"))),
            "description": description,
            "tags": [card.lists.get("tags"), known.get("tags")],
            "models": [card.lists.get("models"), known.get("models")],
        }
    )
    return record, [*card.problems, *problems]


def _app_file(card: Card) -> str | None:
    usual = "index.html" if card.texts.get("sdk") == "static" else "app.py"
    named = card.texts.get("app_file") or usual
    is_inside = re.fullmatch(r"\w[\w ./-]{0,200}", named) and ".." not in named
    return named if is_inside and PurePosixPath(named).suffix in (".py", ".html") else None


def _unless_stock(summary: str) -> str:
    return "" if boilerplate("paragraphs").search(summary) else summary


def _spoken(name: str) -> str:
    return " ".join(word[:1].upper() + word[1:] for word in re.split(r"[\s_-]+", name))
