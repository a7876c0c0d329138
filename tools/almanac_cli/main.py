"""The entry point: gathers the commands and turns coded errors into messages."""

import os
import pkgutil
import sys
from importlib import import_module

import typer

from almanac_cli import commands
from almanac_contracts.errors import AlmanacError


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
    # Read when huggingface_hub is imported. Without it, even a cached model costs a request.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # Read when numpy is imported. Its threads would spin for 2**28 cycles after each search, on the
    # cores that the next embedding needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    try:
        build_cli()(prog_name="almanac")
    except AlmanacError as error:
        sys.exit(f"almanac: {error}")
