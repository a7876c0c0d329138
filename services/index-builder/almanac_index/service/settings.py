"""What the operator lets the index builder read, and how often."""

import re
from typing import Annotated

from pydantic import Field, field_validator
from pydantic_settings import NoDecode

from almanac_contracts.fields import FIELD_NAME, FIELD_NAME_RULE
from almanac_serving.settings import Settings

_MINUTES_A_YEAR = 365 * 24 * 60


class IndexSettings(Settings):
    index_sources: Annotated[dict[str, str], NoDecode] = Field(
        {},
        description="The fields to keep fresh: `build-small=hf:ORG,my-event=/data/projects.csv`.",
    )
    index_every_minutes: float = Field(
        60,
        ge=0,
        le=_MINUTES_A_YEAR,
        description="How often. With 0, only at start-up and on request.",
    )

    @field_validator("index_sources", mode="before")
    @classmethod
    def _pairs(cls, sources: object) -> object:
        if not isinstance(sources, str):
            return sources
        pairs = {}
        for pair in filter(str.strip, sources.split(",")):
            name, _, source = (part.strip() for part in pair.partition("="))
            if not (source and re.fullmatch(FIELD_NAME, name)):
                raise ValueError(f"{pair.strip()!r} is not NAME=SOURCE. {FIELD_NAME_RULE}")
            if name in pairs:
                raise ValueError(f"the field {name} has two sources")
            pairs[name] = source
        return pairs
