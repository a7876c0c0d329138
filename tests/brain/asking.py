"""Short ways to set a brain up and ask it something."""

import json
from threading import Event

from almanac_contracts.models import BrainRequest, ChatMessage, TextDelta, ToolCall, ToolSpec

WEATHER = ToolSpec(
    name="get_weather",
    description="The weather in a city.",
    parameters={
        "type": "object",
        "properties": {
            "city": {"type": "string"},
            "days": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
            "parts": {"type": "array", "items": {"enum": ["wind", "rain"]}},
            "metric": {"type": "boolean"},
        },
        "required": ["city"],
    },
)
TOKYO = "What is the weather in Tokyo?"
TOKYO_CALL = ToolCall(name="get_weather", arguments={"city": "Tokyo"})


def request(text, **options):
    options = {"max_tokens": 8, "temperature": 0} | options
    return BrainRequest(messages=(ChatMessage(role="user", content=text),), **options)


def ask(brain, text, **options):
    return list(brain.stream(request(text, **options), Event()))


def prose(outputs):
    return "".join(output.text for output in outputs if isinstance(output, TextDelta))


def calls(outputs):
    return [output for output in outputs if isinstance(output, ToolCall)]


def write_adapter(
    folder, base, manifest='{"call_format": "function-json", "tools": ["get_weather"]}'
):
    """An adapter's files, with no weights in them. Gives its setting."""
    config = {"base_model_name_or_path": base, "r": 8, "lora_alpha": 16}
    (folder / "adapter_config.json").write_text(json.dumps(config))
    (folder / "adapter_model.safetensors").touch()
    if manifest:
        (folder / "almanac.json").write_text(manifest)
    return str(folder)
