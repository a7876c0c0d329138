"""JSON Schemas as constraints on decoding: llguidance compiles them, and a validator checks after.

A model server may pass over a keyword in silence, so the check is made on every runtime.
"""

import json
from collections.abc import Sequence
from typing import NoReturn

import jsonschema_rs
from llguidance import LLMatcher
from pydantic import JsonValue

from almanac_brain.calls.schemas import Schema, properties
from almanac_contracts.errors import BadInputError, gist
from almanac_contracts.models import ToolSpec

# Left free to write white space, a small model may write nothing else.
_LAYOUT: Schema = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
_EMPTY = {"type", "properties", "required", "title", "description"}


def lark_grammar(schema: Schema) -> str:
    """The schema as llguidance takes it, in this process and inside llama.cpp."""
    return f"%llguidance {{}}\nstart: %json {json.dumps(schema | {'x-guidance': _LAYOUT})}"


def require_enforceable(schema: Schema, what: str) -> None:
    if obstacle := _obstacle(schema):
        raise BadInputError(f"The schema of {what} can't be enforced: {obstacle}.")


def misfit(value: JsonValue, schema: Schema) -> str | None:
    """How `value` breaks a schema that is enforceable, with the keyword's name."""
    error = next(_validator(schema).iter_errors(value), None)
    return f"{error.message[:200]} ({'/'.join(map(str, error.schema_path))})" if error else None


def one_call_schema(tools: Sequence[ToolSpec]) -> Schema:
    """A list of exactly one call, as `[{"name": ..., "arguments": ...}]`."""
    calls: list[JsonValue] = []
    definitions: Schema = {}
    for number, tool in enumerate(tools):
        place = f"#/$defs/tool{number}"
        definitions[f"tool{number}"] = _moved(_arguments_schema(tool), place)
        members: Schema = {"name": {"const": tool.name}, "arguments": {"$ref": place}}
        calls.append(_closed({"properties": members, "required": [*members]}))
    one: Schema = {"type": "array", "minItems": 1, "maxItems": 1}
    return one | {"items": {"anyOf": calls}, "$defs": definitions}


def _arguments_schema(tool: ToolSpec) -> Schema:
    """A tool that is not strict takes any object in place of a schema that can't be enforced."""
    schema = tool.parameters
    schema = _closed(schema) if properties(schema) or set(schema) <= _EMPTY else schema
    return {"type": "object"} if _obstacle(schema) else schema


def _closed(schema: Schema) -> Schema:
    return {"type": "object", "additionalProperties": False, **schema}


def _moved(schema: JsonValue, place: str) -> JsonValue:
    """Rewrites the references of a schema that is put inside another."""
    match schema:
        case list():
            return [_moved(item, place) for item in schema]
        case dict():
            moved = {key: _moved(value, place) for key, value in schema.items()}
            if isinstance(reference := schema.get("$ref"), str) and reference.startswith("#"):
                moved["$ref"] = place + reference[1:]
            return moved
    return schema


def _obstacle(schema: Schema) -> str:
    try:
        _validator(schema)
    except ValueError as error:
        return gist(error)
    is_error, messages = LLMatcher.validate_grammar_with_warnings(lark_grammar(schema))
    return gist(ValueError(messages[0])) if is_error else ""


def _validator(schema: Schema) -> jsonschema_rs.Validator:
    return jsonschema_rs.validator_for(schema, retriever=_never_fetch)


def _never_fetch(address: str) -> NoReturn:
    raise ValueError("a $ref must point inside the schema")
