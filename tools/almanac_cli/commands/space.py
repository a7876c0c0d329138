"""`almanac space`: builds a Hugging Face Space, and uploads it."""

from pathlib import Path
from typing import Annotated

import typer

from almanac_contracts.fields import DEFAULT_FIELD

app = typer.Typer()
space = typer.Typer(help="Build a Hugging Face Space, and upload it.", no_args_is_help=True)
app.add_typer(space, name="space")

# In the home: the path of the folder that was built last.
_LAST_BUILT = "last-space"


@space.command()
def build(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="New, empty or an earlier build.")],
    field: Annotated[str, typer.Option(metavar="NAME", help="The field to ship.")] = DEFAULT_FIELD,
    of_app: Annotated[
        str | None,
        typer.Option("--app", metavar="NAME", help="fabella, first-contact, quillwright or prof."),
    ] = None,
) -> None:
    """Write a complete Space, for the set in ALMANAC_MODELS or else the full one."""
    from almanac_cli.space.apps import App, build_app_space
    from almanac_cli.space.build import build_space
    from almanac_serving.progress import terminal_progress
    from almanac_serving.settings import Settings

    settings = Settings()
    if of_app in list(App):
        build_app_space(folder, App(of_app))
        held = f"for {of_app}"
    elif of_app is not None:
        raise typer.BadParameter(f"--app is one of {', '.join(App)}.")
    else:
        with terminal_progress() as progress:
            info = build_space(
                folder, field, settings, progress, lambda warning: typer.echo(warning, err=True)
            )
        held = f"with {info.pages:,} pages of {info.name}, as of {info.as_of}"
    settings.home.mkdir(parents=True, exist_ok=True)
    (settings.home / _LAST_BUILT).write_bytes(bytes(folder.absolute()))
    typer.echo(f"{folder} holds a Space {held}. Upload it with `almanac space push OWNER/NAME`.")


@space.command()
def push(
    repo: Annotated[str, typer.Argument(help="OWNER/NAME. It is created if it is new.")],
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="The one built last, if left out.")
    ] = None,
    private: Annotated[bool, typer.Option("--private", help="Create it as private.")] = False,
) -> None:
    """Upload a built Space. HF_TOKEN must be able to write to it."""
    from almanac_cli.space.push import push_space
    from almanac_serving.settings import Settings

    last = Settings().home / _LAST_BUILT
    if folder is None and not last.is_file():
        raise typer.BadParameter("Name the folder, or run `almanac space build DIR` first.")
    typer.echo(push_space(folder or Path(last.read_text("utf-8")), repo, private=private))
