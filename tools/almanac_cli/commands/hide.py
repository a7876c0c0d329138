"""`almanac hide`: takes a page down, or puts it back."""

from typing import Annotated

import typer

from almanac_contracts.fields import DEFAULT_FIELD

app = typer.Typer()


@app.command()
def hide(
    page: Annotated[int, typer.Argument(help="The page's number.")],
    field: Annotated[str, typer.Option(metavar="NAME", help="Its field.")] = DEFAULT_FIELD,
    undo: Annotated[bool, typer.Option("--undo", help="Put the page back.")] = False,
) -> None:
    """Take a page out of search, the map, exports and conversations, through every refresh."""
    from almanac_cli.tables import print_line
    from almanac_gateway.wiring import Wiring
    from almanac_serving.progress import terminal_progress

    with terminal_progress() as progress:
        found = Wiring(progress=progress).builder.hide(field, page, undo=undo)
    print_line(f"Page {page} of {field}, {found.title}, is {'shown' if undo else 'hidden'}.")
