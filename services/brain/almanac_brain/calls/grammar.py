"""A grammar for one call in the two formats that are made of tags, which no library writes.

It is GBNF, which llama.cpp, vLLM and llguidance all read, so every runtime gets the same one. It
holds names, choices and numbers to a schema. Calls that must fit one wholly are written as JSON.
"""

from collections.abc import Iterable, Sequence

from almanac_brain.calls.formats import CallFormat, to_json
from almanac_brain.calls.schemas import Schema, alternatives, choices, is_required, properties
from almanac_contracts.models import ToolSpec

_BASIC_RULES = r"""
value ::= string | number | "true" | "false" | "null" | array | object
string ::= "\"" ([^"\\\x00-\x1F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4}))* "\""
integer ::= "-"? ("0" | [1-9] [0-9]{0,15})
number ::= integer ("." [0-9]{1,15})?
array ::= "[" (value (", " value)*)? "]"
object ::= "{" (string ": " value (", " string ": " value)*)? "}"
text ::= [^<\x00-\x1F]+ | "<![CDATA[" ([^\]\x00-\x08] | "]" [^\]\x00-\x08])* "]]>"
"""


def call_grammar(tools: Sequence[ToolSpec], call_format: CallFormat) -> str:
    return f"root ::= {' | '.join(_call(tool, call_format) for tool in tools)}{_BASIC_RULES}"


def _call(tool: ToolSpec, call_format: CallFormat) -> str:
    arguments = "object" if properties(tool.parameters) else _literal("{}")
    if call_format == "minicpm":
        # An adapter from elsewhere may have taught MiniCPM5 to write a JSON body.
        arguments = f"({_params(tool.parameters)} | {arguments})"
    return f'"<function" {_literal(f" name={to_json(tool.name)}>")} {arguments} "</function>"'


def _params(root: Schema) -> str:
    params = []
    for name, schema in properties(root).items():
        body = _either(_param_text(option) for option in alternatives(schema, root))
        param = f'"<param" {_literal(f" name={to_json(name)}>")} {body} "</param>"'
        params.append(param if is_required(name, root) else f"({param})?")
    return " ".join(params) or '""'


def _param_text(schema: Schema) -> str:
    if listed := choices(schema):
        return _either(_literal(str(choice)) for choice in listed)
    return str(schema["type"]) if schema.get("type") in ("integer", "number") else "text"


def _either(options: Iterable[str]) -> str:
    return f"({' | '.join(dict.fromkeys(options))})"


def _literal(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c >= " " else f"\\x{ord(c):02x}" for c in escaped) + '"'
