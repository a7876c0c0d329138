"""`almanac service`: one of the lab's services, in a process of its own."""

from enum import StrEnum
from importlib import import_module
from typing import TYPE_CHECKING, Annotated

import typer

from almanac_serving.entry_point import LOOPBACK, SERVICE_PORT, Host, Port

if TYPE_CHECKING:
    from fastapi import FastAPI

app = typer.Typer()


class Service(StrEnum):
    BRAIN = "brain"
    VISION = "vision"
    ASR = "asr"
    TTS = "tts"
    EMBED = "embed"
    INDEX_BUILDER = "index-builder"


@app.command()
def service(
    name: Annotated[Service, typer.Argument(help="The service to run.")],
    host: Host = LOOPBACK,
    port: Port = SERVICE_PORT,
) -> None:
    """Run one service alone, for a gateway or another team to call."""
    from almanac_serving.app import run

    run(create_service(name), host, port)


def create_service(name: Service) -> "FastAPI":
    from almanac_serving.settings import Settings

    if name is Service.INDEX_BUILDER:
        from almanac_gateway.wiring import Wiring
        from almanac_index.app import create_app
        from almanac_index.service.settings import IndexSettings

        settings = IndexSettings()
        return create_app(settings, Wiring(settings).builder)
    package = "brain.vision" if name is Service.VISION else name
    model_service: FastAPI = import_module(f"almanac_{package}.app").create_app(Settings())
    return model_service
