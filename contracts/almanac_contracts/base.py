"""The base of every value that crosses a boundary."""

from typing import Any

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler
from pydantic_core import CoreSchema


def _fail_fast(schema: Any) -> None:
    """Patches a schema so that each collection stops at its first bad item.

    A report on the millions that fit in one request would take gigabytes. Pydantic's own
    `fail_fast` is set field by field, where one that is forgotten reopens the hole.
    test_patches.py fails when pydantic gains a setting for it, or changes its schemas.
    """
    if isinstance(schema, list):
        for part in schema:
            _fail_fast(part)
    elif isinstance(schema, dict):
        if schema.get("type") in ("list", "tuple", "dict"):
            schema["fail_fast"] = True
        _fail_fast([part for key, part in schema.items() if key not in ("default", "metadata")])


class Value(BaseModel):
    """An immutable, validated value. Unknown keys are ignored, so older readers keep working."""

    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, json_schema_serialization_defaults_required=True
    )

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        schema = handler(source)
        if not cls.__pydantic_complete__:
            _fail_fast(handler.resolve_ref_schema(schema))
        return schema
