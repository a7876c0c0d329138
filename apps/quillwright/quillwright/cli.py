"""The `quillwright` command."""

from pathlib import Path
from typing import Annotated

import typer

from app_kit.commands import (
    LOOPBACK,
    AsJson,
    Host,
    Limit,
    Port,
    command_line,
    print_json,
    read_file,
    run,
    serve_app,
)
from app_kit.endpoint import Endpoint
from app_kit.errors import AppError
from quillwright import evaluation
from quillwright.catalogue import read_catalogue
from quillwright.job import Catalogue, Job, Observation
from quillwright.money import estimate_of
from quillwright.once import run_once
from quillwright.photos import read_photo
from quillwright.wiring import open_roles

main = command_line("Turn a job's photos and notes into an estimate.")

Best = Annotated[bool, typer.Option("--best", help="Use the Best Mode's models.")]


@main.command()
def serve(host: Host = LOOPBACK, port: Port = 7873) -> None:
    """Serve the Workspace."""
    serve_app("quillwright.app:create_app", host, port)


@main.command()
def estimate(
    catalog: Annotated[Path, typer.Option(help="Your prices, as CSV or XLSX.")],
    note: Annotated[str, typer.Option(help="What was done and used.")] = "",
    photo: Annotated[
        list[Path] | None, typer.Option(help="It is described, and not priced.")
    ] = None,
    voice: Annotated[Path | None, typer.Option(help="A voice note.")] = None,
    best: Best = False,
    as_json: AsJson = False,
) -> None:
    """Make an Estimate with no markup or tax. Pauses are left open, and nothing is stored."""

    async def work() -> Job:
        if not (note.strip() or voice or photo):
            raise AppError("Give a --note, a --voice note or a --photo.")
        prices = read_catalogue(read_file(catalog))
        for skipped in prices.skipped:
            typer.echo(skipped, err=True)
        photos = [read_photo(read_file(each)) for each in photo or ()]
        said = [Observation(kind="note", text=note)] if note.strip() else []
        if voice:
            heard = await Endpoint("QUILLWRIGHT_AUDIO").transcribe(read_file(voice), voice.name)
            said.append(Observation(kind="voice", text=heard))
        roles = open_roles("best" if best else "private")
        return await run_once(roles, Catalogue(items=prices.items), said, photos)

    job = run(work())
    found = estimate_of(job)
    pauses = [
        {"item": line.words, "quantity": line.quantity, **dict(line.pause)}
        for line in job.lines
        if line.pause
    ]
    if as_json:
        return print_json(dict(found) | {"pauses": pauses, "observations": job.observations})
    rows = [
        f"{i.description}: {i.quantity} {i.unit} at {i.rate} = {i.subtotal}" for i in found.lines
    ]
    return typer.echo(
        "\n".join([*rows, *(f"Open: {p['question']}" for p in pauses), f"Total: {found.total}"])
    )


@main.command("eval")
def evaluate(limit: Limit = None, best: Best = False, as_json: AsJson = False) -> None:
    """Measure Line Items and Pauses on 40 spoken jobs in three trades."""
    result = run(evaluation.evaluate(open_roles("best" if best else "private"), limit))
    return print_json(result) if as_json else typer.echo(result.describe())
