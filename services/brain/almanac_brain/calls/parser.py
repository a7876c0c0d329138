"""Reads tool calls out of a model's finished text, in any of the formats and their usual slips."""

import ast
import html
import json
import re
from collections.abc import Sequence

import json_repair
from pydantic import JsonValue, TypeAdapter

from almanac_brain.calls.formats import GRANITE_TAG
from almanac_brain.calls.schemas import Schema, alternatives, properties
from almanac_contracts.models import ToolCall, ToolSpec

_NAME = r"""\s*name\s*=\s*["'](?P<name>[^"'<>]+)["']\s*"""
# A closing tag inside CDATA or inside a JSON string is part of the value.
_CDATA = r"<!\[CDATA\[.*?\]\]>"
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_FUNCTION = re.compile(
    rf"<function{_NAME}(?:(?P<bare>/>)|>\s*"
    rf"(?P<body>\{{(?:{_STRING}|.)*?|(?:{_CDATA}|.)*?)(?:(?P<end></function>)|(?=<function)|\Z))",
    re.DOTALL,
)
_PARAM = re.compile(
    rf"<param{_NAME}>(?P<body>(?:{_CDATA}|.)*?)(?:</param>|(?=<param)|\Z)", re.DOTALL
)
_TOOL_CALL = re.compile(
    rf"<tool_call>(?P<body>(?:{_STRING}|.)*?)(?:(?P<end></tool_call>)|\Z)", re.DOTALL
)
_UNTAGGED = re.compile(r'\s*name="(?P<name>[^"<>]+)">')
_BYTE_LEVEL_MARKUP = re.compile(r"<(?:function|param)Ġname=|(?:</param|^<function[^>]*)>[ĠĊ]+<")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_JSON_TYPES: dict[type, tuple[str, ...]] = {
    bool: ("boolean",),
    int: ("integer", "number"),
    float: ("number",),
    list: ("array",),
    dict: ("object",),
    type(None): ("null",),
}
_JSON_VALUE: TypeAdapter[JsonValue] = TypeAdapter(JsonValue)


def call_openings(tools: Sequence[ToolSpec]) -> list[str]:
    """The ways in which a call of one of `tools` can begin."""
    named = [
        opening
        for tool in tools
        for opening in (
            f'name="{tool.name}">',
            f'{{"name": "{tool.name}"',
            f'[{{"name": "{tool.name}"',
        )
    ]
    return ["<function", "<tool_call>", GRANITE_TAG, *named] if tools else []


def parse_calls(
    text: str, tools: Sequence[ToolSpec], *, cut_short: bool = False
) -> tuple[list[ToolCall], str]:
    """The calls in `text`, which begins with one of the openings, and the text that is left.

    A missing closing tag is forgiven unless the model was `cut_short`, since half a value would
    then pass for a whole one. What can't be read as a call is left as it was written.
    """
    schemas = {tool.name: tool.parameters for tool in tools}
    calls: list[ToolCall] = []

    def take(match: re.Match[str]) -> str:
        if cut_short and match.lastgroup not in ("end", "bare"):
            return match[0]
        try:
            if match.re is _TOOL_CALL:
                calls.extend(_listed_calls(match["body"]))
            else:
                name = match["name"].strip()
                arguments = _arguments(match["body"] or "", schemas.get(name, {}))
                calls.append(ToolCall(name=name, arguments=arguments))
        except (ValueError, RecursionError):
            return match[0]
        return ""

    mended = _mended(text, schemas)
    rest = (_TOOL_CALL if mended.startswith("<tool_call>") else _FUNCTION).sub(take, mended)
    return (calls, rest.strip()) if calls else ([], text)


def _mended(text: str, schemas: dict[str, Schema]) -> str:
    """Undoes what runtimes do to a call on its way out."""
    # Byte-level tokens that were never decoded. Elsewhere Ġ and Ċ are letters of Maltese.
    if " " not in text or _BYTE_LEVEL_MARKUP.search(text):
        text = text.replace("Ġ", " ").replace("Ċ", "\n")
    text = text.replace(GRANITE_TAG, "<tool_call>")
    if text.startswith(("{", "[")):
        return f"<tool_call>{text}"
    if text.startswith("<"):
        return text
    # The tags were special tokens, and were deleted: ` name="f"> name="k">v`.
    current: Schema = {}

    def retag(match: re.Match[str]) -> str:
        nonlocal current
        name = match["name"]
        if name in schemas and name not in properties(current):
            current = schemas[name]
            return f'<function name="{name}">'
        return f'<param name="{name}">'

    return _UNTAGGED.sub(retag, text)


def _listed_calls(body: str) -> list[ToolCall]:
    listed = json_repair.loads(body)
    calls = []
    for item in listed if isinstance(listed, list) and listed else [listed]:
        match item:
            case {"name": str(name), **others}:
                arguments = others.get("arguments") or others.get("parameters") or {}
                calls.append(ToolCall(name=name, arguments=_json_object(arguments)))
            case _:
                raise ValueError("not a call")
    return calls


def _arguments(body: str, schema: Schema) -> Schema:
    if body.startswith("{"):
        return _json_object(body)
    texts = {match["name"].strip(): _text(match["body"]) for match in _PARAM.finditer(body)}
    if body.strip() and not texts:
        raise ValueError("neither parameters nor JSON")
    declared = properties(schema)
    if list(texts) == ["arguments"] and "arguments" not in declared:
        return _json_object(texts["arguments"])
    return {
        name: _typed(text, alternatives(declared.get(name), schema)) for name, text in texts.items()
    }


def _json_object(written: object) -> Schema:
    value = json_repair.loads(written) if isinstance(written, str) else written
    if not isinstance(value, dict):
        raise ValueError("the arguments are not an object")
    return value


def _text(body: str) -> str:
    body = body.strip()
    if body.startswith("<![CDATA[") and body.endswith("]]>"):
        return body.removeprefix("<![CDATA[").removesuffix("]]>")
    # html.unescape alone would turn the `&copy=` of a URL into a sign.
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), body)


def _typed(text: str, options: list[Schema]) -> JsonValue:
    """A parameter is text unless its schema admits what it spells, as JSON or as Python would."""
    for read in (json.loads, ast.literal_eval):
        try:
            value = _JSON_VALUE.validate_python(read(text))
        except (ValueError, SyntaxError, TypeError, MemoryError):
            continue
        if any(option.get("type") in _JSON_TYPES.get(type(value), ()) for option in options):
            return value
    return text
