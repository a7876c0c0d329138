"""Turns a request into the job that a runtime runs. Serving and training both come through here."""

import re
from collections.abc import Iterable

from pydantic import JsonValue

from almanac_brain.calls.formats import CallFormat, describe_tools, tool_schema, write_call
from almanac_brain.calls.grammar import call_grammar
from almanac_brain.runtimes.base import Job
from almanac_contracts.errors import BadInputError
from almanac_contracts.models import BrainRequest, ChatMessage, ToolCall, ToolSpec

# The usual spellings of control tokens, for a runtime that can't list its own, and the tags that
# chat templates and our parser act on.
_CONTROL = r"<\|[^<>]{1,40}\|>|</?(?:function|param|tool_\w+>|think>|s>)"
_ZERO_WIDTH_SPACE = "\u200b"


class Prompter:
    def __init__(
        self,
        call_format: CallFormat,
        control_tokens: Iterable[str] = (),
        learned_tools: Iterable[str] = (),
    ) -> None:
        self._call_format = call_format
        self._learned_tools = frozenset(learned_tools)
        own = [re.escape(token) for token in control_tokens if len(token.strip()) > 1]
        self._control = re.compile(f"(?=(?:{'|'.join([_CONTROL, *own])})).", re.DOTALL)

    def job(self, request: BrainRequest) -> Job:
        if not request.messages:
            raise BadInputError("A request needs at least one message.")
        if request.require_tool and not request.tools:
            raise BadInputError("A tool call is required, but the request offers no tools.")
        messages = [self._message(message) for message in request.messages]
        tools = self._unlearned_tools(request)
        if tools and self._call_format != "minicpm":
            system = messages.pop(0)["content"] if messages[0]["role"] == "system" else ""
            content = f"{system}\n\n{describe_tools(tools, self._call_format)}".lstrip()
            messages.insert(0, {"role": "system", "content": content})
            tools = []
        return Job(
            messages=messages,
            template_tools=[tool_schema(tool) for tool in tools],
            grammar=call_grammar(request.tools, self._call_format) if request.require_tool else "",
            request=request,
        )

    def as_text(self, text: str) -> str:
        """Breaks each control token, so that no message can end its turn or speak as another."""
        text = text.encode(errors="replace").decode()  # Tokenizers refuse a lone surrogate.
        return self._control.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", text)

    def _message(self, message: ChatMessage) -> dict[str, str]:
        content = self.as_text(message.content)
        if message.role == "tool":
            return {"role": "user", "content": f"<tool_response>\n{content}\n</tool_response>"}
        calls = [
            write_call(ToolCall.model_validate(self._clean(call.model_dump())), self._call_format)
            for call in message.tool_calls
        ]
        return {"role": message.role, "content": "\n".join(filter(None, [content, *calls]))}

    def _unlearned_tools(self, request: BrainRequest) -> list[ToolSpec]:
        """An adapter knows its own tools by heart, and anyone else's have to be spelt out."""
        if all(tool.name in self._learned_tools for tool in request.tools):
            return []
        return [ToolSpec.model_validate(self._clean(tool.model_dump())) for tool in request.tools]

    def _clean(self, value: JsonValue) -> JsonValue:
        if isinstance(value, dict):
            return {self.as_text(key): self._clean(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._clean(item) for item in value]
        return self.as_text(value) if isinstance(value, str) else value
