"""Keys, sent as `Authorization: Bearer KEY`. A team's opens /v1, and an organiser's everything."""

from collections.abc import Iterable
from secrets import compare_digest
from typing import Literal

from pydantic import SecretStr

from almanac_contracts.errors import ForbiddenError, UnauthorizedError
from almanac_serving.settings import Settings

Role = Literal["visitor", "team", "organiser"]
KeyRole = Literal["team", "organiser"]

_SETTING: dict[KeyRole, str] = {"team": "ALMANAC_API_KEYS", "organiser": "ALMANAC_ORGANISER_KEYS"}


def role_of(authorization: str | None, settings: Settings) -> Role:
    scheme, _, offered = (authorization or "").partition(" ")
    if scheme.lower() != "bearer":
        return "visitor"
    if _is_among(offered, settings.organiser_keys):
        return "organiser"
    return "team" if _is_among(offered, settings.api_keys) else "visitor"


def require_role(needed: KeyRole, held: Role) -> None:
    if held == "visitor":
        raise UnauthorizedError(
            f"Send a key from {_SETTING[needed]} or `almanac keys` as "
            "`Authorization: Bearer KEY`. Until there is one, this route is closed."
        )
    if held not in (needed, "organiser"):
        raise ForbiddenError(
            "A team's key opens the models under /v1 only. "
            f"This route takes an organiser's, from {_SETTING[needed]} or `almanac keys`."
        )


def _is_among(offered: str, keys: Iterable[SecretStr]) -> bool:
    given = offered.strip().encode()
    return any(compare_digest(given, key.get_secret_value().encode()) for key in keys)
