"""A teacher's lines, played with every proposal confirmed."""

import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files
from typing import NamedTuple

from app_kit.errors import AppError
from app_kit.progress import report
from first_contact.alien import Alien
from first_contact.game import MOST_CONCEPTS, Game


class Line(NamedTuple):
    words: str
    # The challenge that it is a try at, from 0. A line with none is always said.
    challenge: int | None = None


def read_script(content: bytes) -> list[Line]:
    """A line is a turn. Those after a heading such as `# 2` are tries at that challenge."""
    try:
        text = content.decode(
            "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        )
    except UnicodeError as error:
        raise AppError("The script is not UTF-8 text. Save it as that.") from error
    lines, challenge = [], None
    for words in filter(None, map(str.strip, text.splitlines())):
        if heading := re.match(r"#\s*(\d)\b", words):
            challenge = int(heading[1]) - 1
        elif not words.startswith("#"):
            lines.append(Line(words, challenge))
    return lines


def good_teachers() -> list[list[Line]]:
    text = (files("first_contact") / "teachers.toml").read_text("utf-8")
    return [
        [Line(words, at) for at, tries in enumerate(teacher["tries"]) for words in tries]
        for teacher in tomllib.loads(text)["teachers"]
    ]


async def play(alien: Alien, script: Iterable[Line], game: Game | None = None) -> Game:
    game = game or Game()
    for words, challenge in script:
        if not game.is_over and challenge in (None, game.won):
            report(f"Turn {len(game.turns) + 1}")
            await game.take_turn(alien, words)
            if game.proposal:
                game.decide(confirms=len(game.ledger) < MOST_CONCEPTS)
    return game
