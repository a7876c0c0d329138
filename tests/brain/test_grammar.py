import pytest
from llguidance import LLMatcher, LLTokenizer, grammar_from

from almanac_advisor.prompts import ROUTING_TOOLS
from almanac_brain.calls.formats import write_call
from almanac_brain.calls.grammar import call_grammar
from almanac_contracts.models import ToolCall, ToolSpec
from tests.brain.asking import WEATHER, ask

FORMATS = ["minicpm", "function-json", "tool-call"]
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
    tokenizer = LLTokenizer("byte")
    matcher = LLMatcher(
        tokenizer, grammar_from("gbnf", call_grammar(tools, call_format)), log_level=0
    )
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
    text = write_call(ToolCall(name=name, arguments=arguments), call_format)
    assert admits([WEATHER, *ROUTING_TOOLS], call_format, text) == valid


def test_minicpm_may_write_the_json_body_of_an_adapter_from_elsewhere():
    assert admits([WEATHER], "minicpm", '<function name="get_weather">{"city": "Rome"}</function>')


def test_recursive_and_malformed_schemas_still_give_a_grammar():
    arguments = {"tree": {"twigs": [{"twigs": [{}]}]}, "lost": [1.5, None], "anything": {"a": "b"}}
    call = ToolCall(name="plant", arguments=arguments)
    assert admits([TREE], "function-json", write_call(call, "function-json"))


@pytest.mark.parametrize("name", ["transformers_brain", "llama_brain", "upstream_brain"])
def test_every_runtime_takes_the_grammar_of_a_malformed_schema(name, request):
    outputs = ask(request.getfixturevalue(name), "Plant", tools=(TREE,), require_tool=True)
    assert outputs[0].text.startswith("<tool_call>[")
