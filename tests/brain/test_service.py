"""The service through OpenAI's own client, on a real model; its faults on a scripted one."""

import json
from threading import Event

import httpx
import openai
import pytest

from almanac_brain.client import HttpBrain
from almanac_brain.routes import router
from almanac_contracts.errors import ModelUnavailableError
from almanac_contracts.models import Finish, ModelStatus, TextDelta
from almanac_serving.app import service_app
from tests.brain.asking import TOKYO, ask, prose
from tests.support.models import SMOLLM
from tests.support.processes import serving

FRANCE = [{"role": "user", "content": [{"type": "text", "text": "What is the capital of France?"}]}]
CITY = {"properties": {"city": {"enum": ["Tokyo", "Rome"]}}, "required": ["city"]}
TOOLS = [
    {"type": "function", "function": {"name": "get_time"}},
    {"type": "function", "function": {"name": "get_weather", "parameters": CITY}},
]


@pytest.fixture
def chat(service_url):
    with openai.OpenAI(base_url=f"{service_url}/v1", api_key="none", max_retries=0) as client:
        assert [model.id for model in client.models.list()] == [SMOLLM]
        yield client.chat.completions


def test_a_whole_reply_names_its_model_and_counts_its_tokens(chat):
    reply = chat.create(model="default", messages=FRANCE, temperature=0, max_completion_tokens=7)
    assert "Paris" in reply.choices[0].message.content
    assert (reply.model, reply.choices[0].finish_reason) == (SMOLLM, "length")
    assert reply.usage.total_tokens == 37 + 7


def test_a_streamed_reply_begins_with_its_role_and_ends_with_its_usage(chat):
    *chunks, last = chat.create(
        model=SMOLLM,
        messages=FRANCE,
        temperature=0,
        stop=".",
        stream=True,
        stream_options={"include_usage": True},
    )
    assert chunks[0].choices[0].delta.role == "assistant"
    assert "Paris" in "".join(chunk.choices[0].delta.content or "" for chunk in chunks)
    assert chunks[-1].choices[0].finish_reason == "stop"
    assert (last.choices, last.usage.prompt_tokens) == ([], 37)


def test_a_named_tool_is_called_and_its_result_can_be_sent_back(chat):
    messages = [{"role": "user", "content": TOKYO}]
    options = {"model": "default", "tools": TOOLS, "temperature": 0}
    named = {"type": "function", "function": {"name": "get_weather"}}
    whole = chat.create(messages=messages, tool_choice=named, **options).choices[0]
    with chat.stream(messages=messages, tool_choice=named, **options) as stream:
        streamed = stream.get_final_completion().choices[0]
    for choice in (whole, streamed):
        (call,) = choice.message.tool_calls
        assert (choice.finish_reason, choice.message.content) == ("tool_calls", None)
        assert (call.type, call.function.name) == ("function", "get_weather")
        assert json.loads(call.function.arguments) == {"city": "Tokyo"}
    messages += [whole.message, {"role": "tool", "tool_call_id": call.id, "content": "Rain."}]
    after = chat.create(messages=messages, tool_choice="none", max_tokens=4, **options)
    assert after.choices[0].message.content


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"model": "gpt-4"}, 404, "not served here"),
        ({"messages": []}, 422, "messages"),
        ({"n": 2}, 422, "n:"),
        ({"response_format": {"type": "json_object"}}, 422, "response_format"),
        ({"guided_json": {}}, 422, "guided_json is not supported"),
        ({"tool_choice": TOOLS[0]}, 422, "not among the tools"),
        (
            {
                "messages": [
                    {
                        "role": "assistant",
                        "tool_calls": [{"function": {"name": "f", "arguments": "[1]"}}],
                    }
                ]
            },
            422,
            "no JSON object",
        ),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(service_url, body, status, cause, stream):
    body = {"messages": FRANCE, "stream": stream} | body
    reply = httpx.post(f"{service_url}/v1/chat/completions", json=body, verify=False)
    assert reply.status_code == status
    assert cause in reply.json()["error"]["message"]


class Scripted:
    def __init__(self, script):
        self.stream = lambda request, cancel: script(cancel)

    def status(self):
        return ModelStatus(id="scripted", state="ready")


@pytest.fixture
def serve(settings):
    def serve(script, queue=4):
        brain = Scripted(script)
        app = service_app("brain", "", settings, brain.status)
        app.include_router(router(brain, queue))
        return serving(app)

    return serve


def test_a_line_separator_in_a_reply_does_not_split_its_event(serve):
    def script(_):
        yield from (TextDelta(text="a\u2028b\x85c"), Finish(reason="stop"))

    body = {"messages": FRANCE, "stream": True}
    with serve(script) as url:
        assert prose(ask(HttpBrain(url), "Hi")) == "a\u2028b\x85c"
        assert httpx.post(f"{url}/v1/chat/completions", json=body).text.isascii()


def test_a_failure_in_mid_stream_reaches_both_clients(serve):
    def script(_):
        yield TextDelta(text="Half")
        raise ModelUnavailableError("The model server died.")

    with serve(script) as url:
        with pytest.raises(ModelUnavailableError, match="server died"):
            ask(HttpBrain(url), "Hi")
        client = openai.OpenAI(base_url=f"{url}/v1", api_key="none")
        with pytest.raises(openai.APIError, match="server died"):
            list(client.chat.completions.create(model="default", messages=FRANCE, stream=True))


def test_a_full_queue_refuses_and_a_caller_who_leaves_stops_the_model(serve):
    stopped = Event()

    def script(cancel):
        yield TextDelta(text="Once")
        if cancel.wait(60):
            stopped.set()

    body = {"messages": FRANCE, "stream": True}
    with serve(script, queue=1) as url:
        with httpx.stream("POST", f"{url}/v1/chat/completions", json=body):
            refused = httpx.post(f"{url}/v1/chat/completions", json=body)
        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
        assert stopped.wait(60)
