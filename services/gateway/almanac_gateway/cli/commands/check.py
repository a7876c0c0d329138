"""`almanac check`: the verdict on one idea, or on a file of them."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from almanac_contracts.errors import BadInputError, TooLargeError
from almanac_contracts.fields import DEFAULT_FIELD
from almanac_contracts.verdicts import Check
from almanac_gateway.cli.tables import print_table

if TYPE_CHECKING:
    from almanac_advisor.advisor import Advisor

app = typer.Typer()

_SHOWN_NEAR = 3


@app.command()
def check(
    idea: Annotated[str | None, typer.Argument(help="The idea, in quotes.")] = None,
    batch: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="An idea a line, in UTF-8. - is standard input."),
    ] = None,
    field: Annotated[
        str, typer.Option(metavar="NAME", help="Several, joined by commas, are searched together.")
    ] = DEFAULT_FIELD,
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON an idea.")] = False,
) -> None:
    """Say whether an idea has been built, and by whom."""
    from almanac_gateway.wiring import Wiring
    from almanac_index.progress import terminal_progress

    if (idea is None) == (batch is None):
        raise typer.BadParameter("Give one idea, or --batch FILE.")
    ideas = _read_ideas(batch) if batch else []
    with terminal_progress() as progress:
        wiring = Wiring(progress=progress)
        wiring.library.open(field, keyed=True)
    if idea is not None:
        _show(wiring.advisor.check(idea, field, keyed=True), as_json)
    elif not _check_all(wiring.advisor, ideas, field, as_json):
        raise typer.Exit(1)


def _read_ideas(file: Path) -> list[str]:
    try:
        content = sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()
        # Split as bytes: text also breaks at U+2028, which would put the results out of step.
        ideas = [line.decode("utf-8-sig") for line in content.splitlines()]
    except OSError as error:
        raise BadInputError(f"{file} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise BadInputError(f"{file} is not UTF-8 text. Save it as UTF-8.") from error
    if b"\0" in content:
        raise BadInputError(f"{file} holds NUL bytes, as UTF-16 does. Save it as UTF-8.")
    return ideas


def _check_all(advisor: "Advisor", ideas: list[str], field: str, as_json: bool) -> bool:
    """Whether every idea got a verdict. One that is refused still gets its line."""
    judged = True
    for number, idea in enumerate(ideas, 1):
        try:
            _show(advisor.check(idea, field, keyed=True), as_json)
        except (BadInputError, TooLargeError) as error:
            judged = False
            typer.echo(f"almanac: line {number}: {error}", err=True)
            if as_json:
                typer.echo(error.body().model_dump_json())
    return judged


def _show(result: Check, as_json: bool) -> None:
    if as_json:
        typer.echo(json.dumps(result.model_dump(mode="json")))
        return
    typer.echo(f"{result.verdict.upper()}: {result.idea}")
    if result.question:
        typer.echo(f"{result.question}\n")
        return
    typer.echo(
        f"{result.overlap:.0%} likely to be written already. "
        f"{result.searched:,} pages of {result.field} were searched.\n"
    )
    print_table(
        ["Page", "Overlap", "Already written" if result.echoes else "Nearest", "In its words"],
        [
            (
                str(match.page) if match.field == result.field else f"{match.field} {match.page}",
                f"{match.overlap:.0%}",
                f"{match.title} {match.url or ''}",
                match.evidence,
            )
            for match in result.echoes or result.near[:_SHOWN_NEAR]
        ],
    )
    if result.seal:
        scores = (f"{name.replace('_', ' ')} {part.score:g}" for name, part in result.seal)
        typer.echo(f"\nThe seal: {result.total:g} of 10 ({', '.join(scores)}).")
    typer.echo(f"{result.notice}\n" if result.notice else "")
