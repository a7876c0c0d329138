"""What a browser may do with the gateway's replies."""

from dataclasses import dataclass

from fastapi import Request
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from almanac_contracts.errors import ForbiddenError
from almanac_gateway.guards.callers import is_from_another_site
from almanac_serving.errors import error_response

_POLICY = (
    "default-src 'self'",
    "img-src 'self' data: blob:",
    "media-src 'self' blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    # The Hub shows a Space in a frame.
    "frame-ancestors 'self' https://huggingface.co",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# These touch no conversation. Every other route, and any added later, is closed to other sites.
_OPEN_TO_OTHER_SITES = (
    "/api/atlas",
    "/api/check",
    "/api/gaps",
    "/api/pack",
    "/api/projects",
    "/api/search",
    "/api/status",
    "/v1/",
)


@dataclass
class BrowserRules:
    """Middleware around Gradio's own CORS, which admits every site unless the host is localhost."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return

        async def send_with_rules(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                # The page's modules must never be of two releases, nor a conversation be kept.
                private = scope["path"].startswith("/api/")
                headers.setdefault("Cache-Control", "no-store" if private else "no-cache")
            await send(message)

        app = self.app
        if is_from_another_site(Request(scope)) and not scope["path"].startswith(
            _OPEN_TO_OTHER_SITES
        ):
            app = error_response(
                ForbiddenError(
                    "Only the Almanac's own page may call this route from a browser. "
                    "A proxy in front of the gateway must pass on the Host header."
                )
            )
        await app(scope, receive, send_with_rules)
