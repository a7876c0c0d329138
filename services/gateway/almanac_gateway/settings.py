"""The settings that only the gateway reads."""

import os

from limits import parse
from pydantic import Field, field_validator

from almanac_contracts.fields import DEFAULT_FIELD
from almanac_serving.settings import Settings

NO_LIMIT = "off"


class GatewaySettings(Settings):
    default_field: str = DEFAULT_FIELD
    # For each visitor. `off` lifts every rate limit.
    rate_limit: str = "120/minute"
    key_rate_limit: str = "12000/minute"
    # Addresses or networks, separated by commas, whose X-Forwarded-For is believed.
    trusted_proxies: str = ""
    # With no keys set, whether a caller on this machine may use /v1 and administration.
    trust_loopback: bool = Field(default_factory=lambda: "SPACE_ID" not in os.environ)
    # Whether conversations outlast a restart. If not, the page keeps a copy of its own.
    durable: bool = True

    @field_validator("rate_limit", "key_rate_limit")
    @classmethod
    def _rate(cls, rate: str) -> str:
        if rate.lower() == NO_LIMIT:
            return NO_LIMIT
        try:
            parse(rate)
        except ValueError:
            raise ValueError(f"Write a rate such as 120/minute, or {NO_LIMIT}.") from None
        return rate
