"""The shape that every service has."""

from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Annotated, Literal

import uvicorn
from fastapi import Depends, FastAPI, Header, Response, params
from fastapi.responses import PlainTextResponse

from almanac_contracts.base import Value
from almanac_contracts.errors import ForbiddenError, ModelUnavailableError, UnauthorizedError
from almanac_contracts.limits import MAX_BODY_BYTES
from almanac_contracts.models import ModelStatus
from almanac_serving.api_page import add_api_page
from almanac_serving.errors import add_error_handlers, documented
from almanac_serving.keys import KeyRole, require_role, role_of
from almanac_serving.logs import configure_logging
from almanac_serving.metrics import Metrics
from almanac_serving.middleware import CheckBody, Observe
from almanac_serving.settings import Settings

DRAIN_SECONDS = 25
# Longer than a client keeps an idle connection, so that it never picks one that is closing.
KEEP_ALIVE_SECONDS = 75


class Health(Value):
    status: Literal["ok"] = "ok"


def instrument(
    app: FastAPI,
    name: str,
    max_body: int = MAX_BODY_BYTES,
    larger: Mapping[str, int] | None = None,
) -> Metrics:
    """Adds coded errors, a limit on bodies, request ids, a request log and metrics."""
    metrics = Metrics()
    add_error_handlers(app)
    app.add_middleware(CheckBody, max_body=max_body, larger=larger or {})
    app.add_middleware(Observe, service=name, metrics=metrics)
    return metrics


def service_app(
    name: str,
    description: str,
    settings: Settings,
    status: Callable[[], ModelStatus],
    start: Callable[[], None] | None = None,
    max_body: int = MAX_BODY_BYTES,
    open_to: KeyRole = "team",
    *,
    on_demand: bool = False,
) -> FastAPI:
    """Returns an app with probes and metrics. Where keys are set, all but probes and docs need one.

    `start` is called as the server starts, and must not block. A service whose model loads
    `on_demand` is ready whatever the state of that model.
    """

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        if start:
            start()
        yield

    app = FastAPI(
        title=f"The Unwritten Almanac: {name}",
        description=description,
        version=version("unwritten-almanac"),
        lifespan=lifespan,
        generate_unique_id_function=lambda route: route.name,
        # FastAPI's pages load their scripts from another host.
        docs_url=None,
        redoc_url=None,
    )
    metrics = instrument(app, name, max_body)
    add_api_page(app)

    @app.get("/healthz", summary="200 while the process is alive")
    async def healthz() -> Health:
        return Health()

    @app.get("/readyz", summary="200 once warmed up", responses=documented(ModelUnavailableError))
    def readyz() -> ModelStatus:
        now = status()
        if now.state != "ready" and not on_demand:
            raise ModelUnavailableError(now.detail or f"{now.id} is {now.state}.")
        return now

    def key_of(needed: KeyRole) -> list[params.Depends]:
        async def require_key(
            authorization: Annotated[str | None, Header(include_in_schema=False)] = None,
        ) -> None:
            require_role(needed, role_of(authorization, settings))

        return [Depends(require_key)] if settings.has_keys else []

    @app.get(
        "/metrics",
        summary="Prometheus metrics",
        response_class=PlainTextResponse,
        dependencies=key_of("organiser"),
        responses=documented(UnauthorizedError, ForbiddenError),
    )
    async def read_metrics() -> Response:
        return metrics.response()

    # From here on, for every route that is added.
    refusals = [ForbiddenError] if open_to == "organiser" else []
    app.router.responses.update(documented(UnauthorizedError, *refusals))
    app.router.dependencies += key_of(open_to)
    return app


def run(app: FastAPI, host: str, port: int) -> None:
    """Serves until SIGTERM, then lets the requests in progress finish."""
    configure_logging()
    uvicorn.run(
        app,
        host=host,
        port=port,
        log_config=None,
        access_log=False,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=DRAIN_SECONDS,
    )
