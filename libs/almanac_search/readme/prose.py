"""Reduces a README to what the project does."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

from almanac_search.readme.blocks import Block, markdown_blocks

# About one full sentence.
_ENOUGH_WORDS = 10


@dataclass(frozen=True)
class Reduction:
    # The heading that it opens with.
    title: str
    # Each heading and paragraph on a line of its own.
    text: str


def reduce_readme(body: str) -> Reduction:
    blocks = markdown_blocks(body)
    opening = next((block for block in blocks if block.level or _is_prose(block)), None)
    title = ""
    if opening and _is_title(opening):
        title = opening.text
        blocks.remove(opening)
    return Reduction(title, "\n\n".join(prose(blocks)))


def prose(blocks: Iterable[Block]) -> Iterator[str]:
    """Yields the paragraphs that are the project's own, each section's heading before its first."""
    heading = None
    dropped_level = None
    for block in blocks:
        if block.level and (dropped_level is None or block.level <= dropped_level):
            dropped_level = block.level if is_chore(block.text) else None
            heading = block.text
        elif dropped_level is None and _is_prose(block):
            if heading:
                yield heading
            heading = None
            yield block.text


def says_little(text: str) -> bool:
    return len(text.split()) < _ENOUGH_WORDS


@cache
def boilerplate(kind: Literal["sections", "people", "paragraphs", "labels"]) -> re.Pattern[str]:
    table = files(__package__).joinpath("boilerplate.toml").read_text(encoding="utf-8")
    return re.compile("|".join(tomllib.loads(table)[kind]), re.IGNORECASE)


def _is_title(block: Block) -> bool:
    section = re.match(r"\W*(what|about|overview|inspiration|intro)", block.text, re.IGNORECASE)
    is_top = block.level == 1 or (block.level == 2 and not section)
    return is_top and not boilerplate("sections").fullmatch(_words(block.text))


def is_chore(heading: str) -> bool:
    """Tells whether a heading is that of installation, the licence, the team or the like."""
    first_part = re.split(r" and |[&/:,(]", heading, maxsplit=1)[0]
    return any(boilerplate(kind).fullmatch(_words(first_part)) for kind in ("sections", "people"))


def _words(heading: str) -> str:
    """Returns a heading without its number, emoji and punctuation."""
    return " ".join(re.findall(r"[^\W\d_]+|\+", heading))


def _is_prose(block: Block) -> bool:
    # A row of links, or a label before one: "Demo video: here".
    only_links = block.has_link and len(re.findall(r"\w+", block.unlinked)) < 4
    return (
        block.tag != "tr"
        and not only_links
        and any(map(str.isalpha, block.text))
        and not boilerplate("paragraphs").search(block.text)
    )
