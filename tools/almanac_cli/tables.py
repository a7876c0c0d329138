"""Tables and lines on standard output, in which no text can steer a terminal."""

from collections.abc import Iterable, Sequence

import typer
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

# Off a terminal nothing is folded, so that `grep` finds a whole row on one line.
_PIPED_WIDTH = 10_000


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Cells are shown as plain text, not as markup."""
    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None)
    for row in rows:
        table.add_row(*(Text(_plain(cell)) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    console.print(table)


def print_line(text: str, newline: bool = True) -> None:
    typer.echo(_plain(text), nl=newline)


def _plain(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)
