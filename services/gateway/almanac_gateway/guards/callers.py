"""Who is behind a request, as far as its connection and its headers tell."""

import hashlib
import re
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Annotated

from fastapi import Depends, Request

from almanac_gateway.settings import GatewaySettings
from almanac_serving.keys import Role, role_of

VISITOR_HEADER = "X-Almanac-Visitor"
_FORWARDING_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via")


@dataclass(frozen=True)
class Caller:
    address: str
    # The name that a page gives itself. It tells apart the builders behind one address.
    visitor: str | None
    # A digest of the caller's key, if that is valid.
    key: str | None
    role: Role = "visitor"
    # With no keys set, a caller at the machine needs none for /v1 and administration.
    needs_no_key: bool = False


def identify(request: Request, settings: GatewaySettings) -> Caller:
    address = request.client.host if request.client else ""
    authorization = request.headers.get("authorization", "")
    role = role_of(authorization, settings)
    at_the_machine = (
        settings.trust_loopback
        and _is_loopback(address)
        # A name that resolves to this machine is how another site's page would get in.
        and _is_loopback(re.sub(r":\d+$", "", request.headers.get("host", "")).strip("[]"))
        and not any(name.startswith(_FORWARDING_HEADERS) for name in request.headers)
        and not is_from_another_site(request)
    )
    return Caller(
        address=address,
        visitor=request.headers.get(VISITOR_HEADER),
        key=None if role == "visitor" else digest(authorization.partition(" ")[2].strip()),
        role=role,
        needs_no_key=at_the_machine and not settings.has_keys,
    )


def is_from_another_site(request: Request) -> bool:
    """Returns whether a browser sent the request for a page that this gateway did not serve."""
    origin = request.headers.get("origin")
    # The browser's own word holds even behind a proxy that rewrites Host.
    if origin is None or request.headers.get("sec-fetch-site") == "same-origin":
        return False
    return origin.partition("://")[2] != request.headers.get("host")


def digest(secret: str) -> str:
    """Returns what stands for a key, or for text of any length, where requests are counted."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:24]


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host == "localhost"


async def _keyed(request: Request) -> bool:
    return bool(request.state.caller.role == "organiser")


Keyed = Annotated[bool, Depends(_keyed)]
"""Whether the caller holds an organiser's key, and so sees private fields."""
