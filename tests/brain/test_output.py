import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from almanac_brain.calls.formats import write_call
from almanac_brain.output import OutputReader
from almanac_contracts.models import ToolCall
from tests.brain.asking import TOKYO_CALL, WEATHER

NATIVE = '<function name="get_weather"><param name="city">Tokyo</param></function>'
seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def read(chunks, *, cut_short=False, tools=(WEATHER,), stop=()):
    reader = OutputReader(tools, stop)
    text = "".join(reader.feed(chunk) for chunk in chunks)
    rest, calls = reader.finish(cut_short=cut_short)
    return text + rest, calls


def arguments(params):
    text, (call,) = read([f'<function name="get_weather">{params}</function>'])
    assert text == ""
    return call.arguments


SHAPES = {
    "native": NATIVE,
    "a JSON body": '<function name="get_weather">{"city": "Tokyo"}</function>',
    "tags deleted as special tokens": ' name="get_weather"> name="city">Tokyo',
    "tags deleted around a JSON body": ' name="get_weather">{"city": "Tokyo"}',
    "no space before name": NATIVE.replace(" name", "name"),
    "single quotes": NATIVE.replace('"', "'"),
    "byte-level spaces and newlines": NATIVE.replace(" ", "Ġ").replace("><", ">Ċ<"),
    "laid out on lines": NATIVE.replace("><", ">\n  <"),
    "no closing param tag": NATIVE.replace("</param>", ""),
    "no closing function tag": NATIVE.replace("</function>", ""),
    "wrapped in one param": '<function name="get_weather">'
    '<param name="arguments">{"city":"Tokyo"}</param></function>',
    "sloppy JSON": "<function name=\"get_weather\">{'city': 'Tokyo',}</function>",
    "after a thought": f"<think>\nPerhaps {NATIVE.replace('Tokyo', 'Rome')}\n</think>\n\n{NATIVE}",
    "SmolLM2's list": '<tool_call>[{"name": "get_weather", "arguments": {"city": "Tokyo"}}]'
    "</tool_call>",
    "one object, with its arguments as text": "<tool_call>\n"
    '{"name": "get_weather", "arguments": "{\\"city\\": \\"Tokyo\\"}"}\n</tool_call>',
    "untagged JSON": '[{"name": "get_weather", "arguments": {"city": "Tokyo"}}]',
}


@pytest.mark.parametrize("written", SHAPES.values(), ids=SHAPES)
def test_a_call_is_read_in_every_known_shape(written):
    assert read([written]) == read(list(written)) == ("", [TOKYO_CALL])


@pytest.mark.parametrize(
    ("written", "city"),
    [
        ("Tom &amp; Jerry &lt;3", "Tom & Jerry <3"),
        ("a.example?b&copy=1", "a.example?b&copy=1"),
        ("<![CDATA[ a </function> &amp;\n</param> ]]>", " a </function> &amp;\n</param> "),
        ("Ġgantija", "Ġgantija"),
        ("1984", "1984"),
        ("True", "True"),
    ],
)
def test_a_text_parameter_keeps_its_text(written, city):
    assert arguments(f'<param name="city">{written}</param>') == {"city": city}


def test_other_parameters_take_their_schemas_types():
    written = {"days": "3", "parts": "['wind', 'rain']", "metric": "true", "unknown": "4"}
    params = "".join(f'<param name="{name}">{text}' for name, text in written.items())
    assert arguments(params) == {
        "days": 3,
        "parts": ["wind", "rain"],
        "metric": True,
        "unknown": "4",
    }


def test_prose_around_several_calls_is_kept():
    text, calls = read([f"Let me look. {NATIVE}\n{SHAPES['a JSON body']} One moment."])
    assert (text, calls) == ("Let me look. One moment.", [TOKYO_CALL, TOKYO_CALL])


def test_prose_is_released_as_it_comes():
    reader = OutputReader((WEATHER,))
    assert [reader.feed(chunk) for chunk in ("If a ", "<", " b, ", "<func", "tion")] == [
        "If a ",
        "",
        "< b, ",
        "",
        "",
    ]


@pytest.mark.parametrize("shape", ["native", "a JSON body", "SmolLM2's list"])
def test_a_call_that_was_cut_short_is_no_call(shape):
    half = SHAPES[shape].partition("kyo")[0]
    assert read([half], cut_short=True) == (half, [])


@pytest.mark.parametrize(
    "written",
    [
        "<function>",
        '<function name="get_weather">Tokyo</function>',
        "<tool_call>[]</tool_call>",
        '<tool_call>[{"name": "get_weather", "arguments": 3}]</tool_call>',
        f'<function name="get_weather">{{"city": {"[" * 5000}</function>',
    ],
    ids=range(5),
)
def test_what_is_no_call_is_left_as_text(written):
    assert read([written]) == (written, [])


def test_nothing_is_a_call_where_no_tool_was_offered():
    assert read([NATIVE], tools=()) == (NATIVE, [])


def test_a_thought_that_never_ends_is_hidden_and_given_up_on():
    """https://github.com/OpenBMB/MiniCPM/issues/374"""
    reader = OutputReader()
    shown = reader.feed("<think>")
    for _ in range(400):
        shown += reader.feed("Wait, let me think. ")
    assert reader.lost_in_thought
    assert (shown, reader.finish(cut_short=True)) == ("", ("", []))


FRAGMENTS = [
    *("<function", "</function>", "<param", "</param>", ' name="get_weather">', ' name="city">'),
    *("<tool_call>", "</tool_call>", "<think>", "</think>", "<![CDATA[", "]]>", "STOP", "Ġ"),
    *('{"name": "get_weather"', '{"city": ', "[", "]", "}", '"', "\\", "NaN", "\n", " ", "<"),
]
noise = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=14).map("".join)
words = st.lists(st.sampled_from(FRAGMENTS) | st.text("ab é&'", max_size=4), max_size=5)
any_call = st.fixed_dictionaries(
    # The native format can't hold "]]>", and trims a value's ends.
    {"city": words.map("".join).filter(lambda city: "]]>" not in city).map(str.strip)},
    optional={
        "days": st.none() | st.integers(),
        "parts": st.lists(st.sampled_from(["wind", "rain"]), max_size=2),
        "metric": st.booleans(),
    },
).map(lambda arguments: ToolCall(name="get_weather", arguments=arguments))


@seeded
@given(any_call, st.sampled_from(["minicpm", "function-json", "tool-call"]))
def test_any_call_is_read_back_as_it_was_written(call, call_format):
    assert read([write_call(call, call_format)]) == ("", [call])


@seeded
@given(noise, st.integers(1, 7), st.booleans())
def test_any_text_is_read_alike_however_it_is_chunked(text, size, cut_short):
    chunks = [text[start : start + size] for start in range(0, len(text), size)]
    options = {"cut_short": cut_short, "stop": ("STOP",)}
    assert read(chunks, **options) == read([text], **options)
