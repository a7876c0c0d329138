"""The `almanac` program: one command for each module of `commands`."""

import pkgutil
from importlib import import_module

import typer

from almanac_cli import commands
from almanac_serving.entry_point import run_program


def build_cli() -> typer.Typer:
    cli = typer.Typer(
        help="The Unwritten Almanac: has your hackathon idea already been built?",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for module in pkgutil.iter_modules(commands.__path__):
        cli.add_typer(import_module(f"{commands.__name__}.{module.name}").app)
    return cli


def main() -> None:
    run_program(build_cli(), "almanac")
