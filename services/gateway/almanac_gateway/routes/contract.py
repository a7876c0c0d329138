"""The gateway's OpenAPI document."""

import json
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from starlette.routing import BaseRoute


def describe(app: FastAPI, routes: list[BaseRoute]) -> dict[str, Any]:
    drafted = get_openapi(
        title=app.title, description=app.description, version=app.version, routes=routes
    )
    contract: dict[str, Any] = json.loads(json.dumps(drafted), object_hook=_tuple_as_array)
    # FastAPI gives a route's errors the media type of its success, but ours are always JSON.
    for path in contract["paths"].values():
        for operation in path.values():
            for code, reply in operation["responses"].items():
                if not code.startswith("2"):
                    (content,) = reply["content"].values()
                    reply["content"] = {"application/json": content}
    return contract


def _tuple_as_array(schema: dict[str, Any]) -> dict[str, Any]:
    """Describes a pair of like items, such as a spot on the map, without `prefixItems`.

    Schemathesis 4.32 cannot check a reply against that keyword.
    """
    items = schema.get("prefixItems")
    if items and all(item == items[0] for item in items):
        schema["items"] = schema.pop("prefixItems")[0]
    return schema
