"""Makes a record of one project's README and, where that says little, its app file."""

import re
from collections.abc import Callable, Collection, Mapping
from pathlib import PurePosixPath

from almanac_contracts.pages import Record
from almanac_search.readme.app_file import app_strings
from almanac_search.readme.blocks import markdown_blocks
from almanac_search.readme.card import Card
from almanac_search.readme.form import strip_form
from almanac_search.readme.links import Link, links_in
from almanac_search.readme.outlines import outline_links
from almanac_search.readme.prose import boilerplate, reduce_readme, says_little
from almanac_search.readme.values import line, make_record, public_title


def repository_record(
    name: str,
    card: Card,
    read_file: Callable[[str], str],
    known: Mapping[str, object],
    form: Collection[str] = (),
) -> tuple[Record, list[str]]:
    """Returns the record, and what was wrong on the way to it.

    `name` is the repository's own, `read_file` gives a file in it or an empty string, and `known`
    holds the parts of the record that its host tells. `form` holds the lines that are not the
    entrant's own.
    """
    filled = strip_form(card.body, form)
    reduced = reduce_readme(filled.body)
    description = reduced.text.removeprefix("About\n\n") if form else reduced.text
    if says_little(description) and (app_file := _app_file(card)):
        description += f"\n\n{app_strings(read_file(app_file))}"
    summary = card.texts.get("short_description") or card.texts.get("description", "")
    heading = name if reduced.title == known.get("id") else reduced.title
    answer = " ".join(block.text for block in markdown_blocks(filled.title))
    titles = (card.texts.get("title"), known.get("title"), answer, heading)
    record, problems = make_record(
        {
            "url": card.texts.get("url") or filled.links or None,
            **known,
            "title": next(filter(None, map(public_title, titles)), _spoken(name) or "Untitled"),
            "summary": _unless_stock(summary or line(known.get("summary"))),
            "description": description,
            "tags": [card.lists.get("tags"), known.get("tags")],
            "models": [card.lists.get("models"), known.get("models")],
        }
    )
    links = outline_links([*links_in(card), *map(Link, filter(None, [record.url]))])
    return record.model_copy(update={"links": links}), [*card.problems, *problems]


def _app_file(card: Card) -> str | None:
    usual = "index.html" if card.texts.get("sdk") == "static" else "app.py"
    named = card.texts.get("app_file") or usual
    is_inside = re.fullmatch(r"\w[\w ./-]{0,200}", named) and ".." not in named
    return named if is_inside and PurePosixPath(named).suffix in (".py", ".html") else None


def _unless_stock(summary: str) -> str:
    return "" if boilerplate("paragraphs").search(summary) else summary


def _spoken(name: str) -> str:
    return " ".join(
        word[:1].upper() + word[1:] for word in re.split(r"[\s_-]+", public_title(name))
    )
