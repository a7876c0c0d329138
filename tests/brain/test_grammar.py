import pytest
from llguidance import LLMatcher, LLTokenizer, grammar_from

from almanac_advisor.tools import TOOLS
from almanac_brain.calls.enforcing import lark_grammar
from almanac_brain.calls.formats import to_json, write_call
from almanac_brain.prompting import Prompter
from almanac_contracts.models import ToolCall, ToolSpec
from tests.brain.asking import WEATHER, ask, request

FORMATS = ["minicpm", "tool-call", "granite"]
TREE = ToolSpec(
    name="plant",
    parameters={
        "$defs": {
            "node": {
                "type": "object",
                "properties": {"twigs": {"type": "array", "items": {"$ref": "#/$defs/node"}}},
            },
            "loop": {"anyOf": [{"$ref": "#/$defs/loop"}]},
        },
        "properties": {
            "tree": {"$ref": "#/$defs/node"},
            'odd "name"\n': {"type": ["number", "nonsense"], "enum": 3},
            "loop": {"$ref": "#/$defs/loop"},
            "lost": {"$ref": "#/nowhere"},
            "anything": True,
        },
        "required": "tree",
    },
)


def admits(tools, call_format, text):
    job = Prompter(call_format).job(request("Go", tools=tuple(tools), require_tool=True))
    grammar = grammar_from("gbnf", job.grammar) if job.grammar else lark_grammar(job.schema)
    matcher = LLMatcher(LLTokenizer("byte"), grammar, log_level=0)
    assert not matcher.is_error(), matcher.get_error()
    return matcher.consume_tokens(list(text.encode())) and matcher.is_accepting()


@pytest.mark.parametrize("call_format", FORMATS)
@pytest.mark.parametrize(
    ("name", "arguments", "valid"),
    [
        ("get_weather", {"city": 'São "Paulo" & <b>'}, True),
        ("get_weather", {"city": "Rome", "metric": True}, True),
        ("get_weather", {"city": "Rome", "days": -3, "parts": ["rain"]}, True),
        ("compare_ideas", {}, True),
        ("list_projects", {"sort": "newest"}, True),
        ("list_projects", {"sort": "oldest"}, False),
        ("get_project", {"page": "seven"}, False),
        ("get_weather", {"days": 3}, False),
        ("get_weather", {"city": "Rome", "snow": 1}, False),
        ("get_wether", {"city": "Rome"}, False),
    ],
)
def test_only_valid_calls_are_admitted(call_format, name, arguments, valid):
    call = ToolCall(name=name, arguments=arguments)
    text = write_call(call, "minicpm") if call_format == "minicpm" else to_json([call.model_dump()])
    assert admits([WEATHER, *(tool.spec() for tool in TOOLS.values())], call_format, text) == valid


def test_minicpm_may_write_the_json_body_of_an_adapter_from_elsewhere():
    assert admits([WEATHER], "minicpm", '<function name="get_weather">{"city": "Rome"}</function>')


def test_an_adapter_is_held_to_the_names_of_its_tools():
    assert admits([WEATHER], "function-json", '<function name="get_weather">{"days": 1}</function>')
    assert not admits([WEATHER], "function-json", '<function name="get_rain">{}</function>')


@pytest.mark.parametrize("call_format", FORMATS)
@pytest.mark.parametrize("days", [3, 4])
def test_a_strict_tool_is_held_to_its_bounds_through_its_references(call_format, days):
    parameters = {
        "$defs": {"few": {"type": "integer", "maximum": 3}},
        "properties": {"days": {"$ref": "#/$defs/few"}},
    }
    tools = [WEATHER, ToolSpec(name="book", parameters=parameters, strict=True)]
    text = to_json([{"name": "book", "arguments": {"days": days}}])
    assert admits(tools, call_format, text) == (days == 3)


def test_recursive_and_malformed_schemas_still_give_a_grammar():
    arguments = {"tree": {"twigs": [{"twigs": [{}]}]}, "lost": [1.5, None], "anything": {"a": "b"}}
    call = ToolCall(name="plant", arguments=arguments)
    assert admits([TREE], "function-json", write_call(call, "function-json"))


@pytest.mark.parametrize("name", ["transformers_brain", "llama_brain", "upstream_brain"])
def test_every_runtime_takes_the_grammar_of_a_malformed_schema(name, request):
    outputs = ask(request.getfixturevalue(name), "Plant", tools=(TREE,), require_tool=True)
    assert outputs[0].text.startswith("<tool_call>[")
