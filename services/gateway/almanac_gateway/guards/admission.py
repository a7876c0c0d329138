"""Lets a request in, or refuses it before its body is read."""

import re
from dataclasses import dataclass

from fastapi import Request
from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Receive, Scope, Send

from almanac_contracts.errors import AlmanacError, NotFoundError
from almanac_gateway.guards.callers import identify
from almanac_gateway.guards.rates import Rates
from almanac_gateway.settings import GatewaySettings
from almanac_serving.errors import error_response
from almanac_serving.keys import KeyRole, require_role

_GUARDED_PATHS: dict[str, KeyRole] = {
    "/v1/": "team",
    "/api/admin/": "organiser",
    "/metrics": "organiser",
}
# Gradio also has routes that serve, store and fetch files. Only those that its clients need to
# call an endpoint stay open.
_CLOSED_GRADIO_PATH = re.compile(
    r"/gradio_api/(?!(api|call|cancel|heartbeat|info|mcp|openapi\.json|queue|reset|run"
    r"|startup-events)(/|$))"
)


@dataclass
class Admission:
    app: ASGIApp
    settings: GatewaySettings
    rates: Rates

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self.app
        if scope["type"] == "http":
            try:
                await self._admit(Request(scope))
            except AlmanacError as error:
                app = error_response(error)
        await app(scope, receive, send)

    async def _admit(self, request: Request) -> None:
        path = request.scope["path"]
        caller = request.state.caller = identify(request, self.settings)
        if _CLOSED_GRADIO_PATH.match(path):
            raise NotFoundError("Not Found")
        for prefix, needed in _GUARDED_PATHS.items():
            if path.startswith(prefix) and not caller.needs_no_key:
                require_role(needed, caller.role)
        if not _is_counted(request.method, path):
            return
        if self.settings.redis_url:
            await run_in_threadpool(self.rates.admit, caller)
        else:
            # Counting in memory is quicker than the hop to a thread.
            self.rates.admit(caller)


def _is_counted(method: str, path: str) -> bool:
    if path.startswith("/gradio_api/"):
        return method == "POST"
    # Every open page polls the status.
    return path.startswith(("/api/", "/v1/")) and path != "/api/status"
