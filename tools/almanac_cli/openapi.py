"""Writes each service's OpenAPI file: `python -m almanac_cli.openapi contracts/openapi`."""

import json
import sys
from pathlib import Path
from threading import Event

from almanac_cli.commands.service import Service, create_service
from almanac_gateway.app import create_app
from almanac_gateway.settings import GatewaySettings
from almanac_gateway.wiring import Wiring


def openapi_files() -> dict[str, str]:
    """The text of each file, by name. No model is loaded."""
    settings = GatewaySettings()
    apps = {service.value: create_service(service) for service in Service}
    apps["gateway"] = create_app(Wiring(settings), settings, Event())
    return {
        f"{name}.json": json.dumps(app.openapi(), indent=2) + "\n" for name, app in apps.items()
    }


if __name__ == "__main__":
    for name, text in openapi_files().items():
        Path(sys.argv[1], name).write_text(text, "utf-8")
