"""The little of JSON Schema that reading and constraining arguments takes.

A caller's schema may be anything, so what is not understood means "any value".
"""

from pydantic import JsonValue

Schema = dict[str, JsonValue]


def properties(schema: Schema) -> Schema:
    found = schema.get("properties")
    return found if isinstance(found, dict) else {}


def is_required(name: str, schema: Schema) -> bool:
    required = schema.get("required")
    return isinstance(required, list) and name in required


def choices(schema: Schema) -> list[JsonValue]:
    """The only values that it admits, if it lists them."""
    listed = [schema["const"]] if "const" in schema else schema.get("enum")
    return listed if isinstance(listed, list) else []


def alternatives(schema: JsonValue, root: Schema) -> list[Schema]:
    """The plain schemas, of one type or none, behind references, unions and lists of types."""
    plain: list[Schema] = []
    pending = [schema]
    followed: set[str] = set()
    while pending:
        match pending.pop():
            case {"$ref": str(reference)}:
                if reference not in followed:
                    followed.add(reference)
                    pending.append(_resolve(reference, root))
            case {"anyOf": list(options)} | {"oneOf": list(options)}:
                pending.extend(reversed(options))
            case dict(other):
                kinds = other.get("type")
                listed = kinds if isinstance(kinds, list) else [kinds]
                plain.extend(other | {"type": kind} for kind in listed)
    return plain or [{}]


def _resolve(reference: str, root: Schema) -> JsonValue:
    found: JsonValue = root
    for key in reference.split("/")[1:]:
        found = found.get(key) if isinstance(found, dict) else None
    return found
