"""`almanac serve`: the page and the API."""

import typer

from almanac_gateway.__main__ import serve

app = typer.Typer()
app.command()(serve)
