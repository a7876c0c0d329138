"""The server that each app adds its routes to: its page, visitors' files, speech and hearing."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Annotated

import gradio as gr
from fastapi import APIRouter, Body, Depends, FastAPI, Header, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from huggingface_hub import attach_huggingface_oauth, parse_huggingface_oauth

from app_kit.endpoint import Endpoint
from app_kit.errors import AppError
from app_kit.guards import Guards, error_response
from app_kit.storage import Files
from app_kit.streaming import streamed

_SPOKEN_CHARS = 1_000
_WARM_UP_TRIES, _WARM_UP_PAUSE_SECONDS = 12, 5


def _can_sign_in() -> bool:
    """The Hub sets this on a Space whose card asks for `hf_oauth`."""
    return bool(os.environ.get("OAUTH_CLIENT_ID"))


async def _files(
    request: Request, x_visitor: Annotated[str, Header(pattern=r"^[0-9a-f]{32}$")]
) -> Files:
    """The page makes up a secret name. Another site cannot send this header, cookie or not."""
    account = parse_huggingface_oauth(request) if _can_sign_in() else None
    return Files.of(request.app.title, f"hub {account.user_info.sub}" if account else x_visitor)


VisitorFiles = Annotated[Files, Depends(_files)]


def create_server(
    name: str, package: str, routes: APIRouter, warm_up: Callable[[], Awaitable[object]]
) -> FastAPI:
    """`warm_up` has the models read their standing prompts before the first visitor waits."""

    async def quietly() -> None:
        # A gateway that was started together with the app may not be listening yet.
        for _ in range(_WARM_UP_TRIES):
            with suppress(AppError):
                await warm_up()
                return
            await asyncio.sleep(_WARM_UP_PAUSE_SECONDS)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        warming = asyncio.create_task(quietly())
        yield
        warming.cancel()

    # It is never launched as a Gradio demo, so it has none of the routes that store or fetch files.
    app: FastAPI = gr.Server(title=name, lifespan=lifespan, docs_url=None, redoc_url=None)
    if _can_sign_in():
        attach_huggingface_oauth(app)
    app.add_middleware(Guards)
    app.add_exception_handler(AppError, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse)
    app.include_router(routes, prefix="/api")
    app.include_router(_shared_routes(package.upper()), prefix="/api")
    app.add_api_route("/readyz", lambda: "ready")
    app.mount("/kit", StaticFiles(packages=[("app_kit", "static")]))
    app.mount("/", StaticFiles(packages=[(package, "static")], html=True))
    return app


def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        error = AppError(f"Check the {str(first['loc'][-1]).replace('_', ' ')}: {first['msg']}.")
    return error_response(error if isinstance(error, AppError) else AppError(str(error)))


def _shared_routes(prefix: str) -> APIRouter:
    routes = APIRouter(dependencies=[Depends(_files)])
    ears, voice = Endpoint(f"{prefix}_AUDIO"), Endpoint(f"{prefix}_VOICE")

    @routes.post("/transcribe")
    async def transcribe(request: Request, name: str = "note.webm") -> Response:
        audio = await request.body()
        return streamed(lambda: ears.transcribe(audio, name))

    @routes.post("/speech")
    async def speak(
        text: Annotated[str, Body(embed=True, min_length=1, max_length=_SPOKEN_CHARS)],
    ) -> Response:
        return Response(await voice.speak(text), media_type="audio/mpeg")

    @routes.get("/account")
    async def read_account(request: Request) -> dict[str, object]:
        account = parse_huggingface_oauth(request) if _can_sign_in() else None
        return {"offered": _can_sign_in(), "name": account and account.user_info.preferred_username}

    return routes
