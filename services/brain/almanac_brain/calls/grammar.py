"""A grammar that admits exactly one well-formed call of one of some tools.

It is GBNF, which llama.cpp, vLLM and llguidance all read, so every runtime gets the same one.
"""

from collections.abc import Iterable, Sequence

from pydantic import JsonValue

from almanac_brain.calls.formats import CallFormat, to_json
from almanac_brain.calls.schemas import Schema, alternatives, choices, is_required, properties
from almanac_contracts.models import ToolSpec

_BASIC_RULES = r"""
value ::= string | number | boolean | null | array | object
string ::= "\"" ([^"\\\x00-\x1F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4}))* "\""
integer ::= "-"? ("0" | [1-9] [0-9]{0,15})
number ::= integer ("." [0-9]{1,15})?
boolean ::= "true" | "false"
null ::= "null"
array ::= "[" (value (", " value)*)? "]"
object ::= "{" (string ": " value (", " string ": " value)*)? "}"
text ::= [^<\x00-\x1F]+ | "<![CDATA[" ([^\]\x00-\x08] | "]" [^\]\x00-\x08])* "]]>"
"""


def call_grammar(tools: Sequence[ToolSpec], call_format: CallFormat) -> str:
    grammar = _Grammar()
    root = " | ".join(grammar.call(tool, call_format) for tool in tools)
    rules = "\n".join(f"{name} ::= {body}" for name, body in grammar.rules.items())
    return f"root ::= {root}\n{rules}{_BASIC_RULES}"


class _Grammar:
    def __init__(self) -> None:
        self.rules: dict[str, str] = {}
        # A schema is written once, which also ends a recursive one.
        self._named: dict[int, str] = {}

    def call(self, tool: ToolSpec, call_format: CallFormat) -> str:
        root = tool.parameters
        arguments = self._object(root, root) if properties(root) else _literal("{}")
        if call_format == "tool-call":
            opening = f'<tool_call>[{{"name": {to_json(tool.name)}, "arguments": '
            return f"{_literal(opening)} {arguments} {_literal('}]</tool_call>')}"
        if call_format == "minicpm":
            # An adapter from elsewhere may have taught MiniCPM5 to write a JSON body.
            arguments = f"({self._params(root)} | {arguments})"
        opening = f" name={to_json(tool.name)}>"
        return f'"<function" {_literal(opening)} {arguments} "</function>"'

    def _params(self, root: Schema) -> str:
        params = []
        for name, schema in properties(root).items():
            body = _either(_param_text(option) for option in alternatives(schema, root))
            param = f'"<param" {_literal(f" name={to_json(name)}>")} {body} "</param>"'
            params.append(param if is_required(name, root) else f"({param})?")
        return " ".join(params) or '""'

    def _value(self, schema: JsonValue, root: Schema) -> str:
        if id(schema) not in self._named:
            name = self._named[id(schema)] = self._rule("")
            self.rules[name] = _either(self._plain(one, root) for one in alternatives(schema, root))
        return self._named[id(schema)]

    def _plain(self, schema: Schema, root: Schema) -> str:
        if listed := choices(schema):
            return _either(_literal(to_json(choice)) for choice in listed)
        match schema.get("type"):
            case "array":
                item = self._value(schema.get("items"), root)
                return f'"[" ({item} (", " {item})*)? "]"'
            case "object" if properties(schema):
                return self._object(schema, root)
            case "string" | "integer" | "number" | "boolean" | "null" | "object" as kind:
                return str(kind)
        return "value"

    def _object(self, schema: Schema, root: Schema) -> str:
        """Members in the schema's order, built from the last one back."""
        # `opening` is the members from here on when none has been written, `rest` when one has.
        opening = rest = '"}"'
        for name, member in reversed(properties(schema).items()):
            pair = f"{_literal(f'{to_json(name)}: ')} {self._value(member, root)}"
            if is_required(name, schema):
                opening = self._rule(f"{pair} {rest}")
                rest = self._rule(f'", " {pair} {rest}')
            else:
                opening = self._rule(f"{pair} {rest} | {opening}")
                rest = self._rule(f'(", " {pair})? {rest}')
        return f'"{{" {opening}'

    def _rule(self, body: str) -> str:
        name = f"r{len(self.rules)}"
        self.rules[name] = body
        return name


def _param_text(schema: Schema) -> str:
    if listed := choices(schema):
        return _either(_literal(str(choice)) for choice in listed)
    return str(schema["type"]) if schema.get("type") in ("integer", "number") else "text"


def _either(options: Iterable[str]) -> str:
    return f"({' | '.join(dict.fromkeys(options))})"


def _literal(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c >= " " else f"\\x{ord(c):02x}" for c in escaped) + '"'
