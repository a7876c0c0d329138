"""The grimoire's files."""

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles


def add_page(app: FastAPI) -> None:
    files = StaticFiles(packages=[("almanac_frontend", "static")])

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page(request: Request) -> Response:
        return await files.get_response("index.html", request.scope)

    app.mount("/static", files)
