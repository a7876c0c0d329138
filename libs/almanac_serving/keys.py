"""API keys, sent as `Authorization: Bearer KEY`."""

from collections.abc import Iterable
from secrets import compare_digest

from pydantic import SecretStr


def has_key(authorization: str | None, keys: Iterable[SecretStr]) -> bool:
    scheme, _, offered = (authorization or "").partition(" ")
    return scheme.lower() == "bearer" and any(
        compare_digest(offered.strip().encode(), key.get_secret_value().encode()) for key in keys
    )
