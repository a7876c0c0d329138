"""How every program starts: `almanac`, and each service's `python -m`.

This module imports no library that reads the variables which `run_program` sets.
"""

import os
import sys
from collections.abc import Callable
from pkgutil import resolve_name
from typing import Annotated

import typer

from almanac_contracts.errors import AlmanacError
from almanac_serving.settings import Settings

Host = Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")]
Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]
LOOPBACK = "127.0.0.1"
SERVICE_PORT = 8000


def run_program(program: typer.Typer, name: str | None = None) -> None:
    """Runs a command line, and ends it with one plain line if a coded error stops it."""
    # Read when huggingface_hub is imported. Without it, even a cached model costs a request.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # Read when numpy is imported. Its threads would spin for 2**28 cycles after each search, on the
    # cores that the next embedding needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    try:
        program(prog_name=name)
    except AlmanacError as error:
        sys.exit(f"almanac: {error}")


def run_command(command: Callable[..., None]) -> None:
    """Runs one function as a program, with its parameters as the options."""
    program = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    program.command()(command)
    run_program(program)


def run_service(factory: str, settings: Callable[[], Settings] = Settings) -> None:
    """Serves the app that `factory`, written as `module:function`, makes from the settings."""

    def serve(host: Host = LOOPBACK, port: Port = SERVICE_PORT) -> None:
        """Run this service, with the settings that the ALMANAC_* variables give."""
        from almanac_serving.app import run

        run(resolve_name(factory)(settings()), host, port)

    run_command(serve)
