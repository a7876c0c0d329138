"""Turns a runtime's steps into prose, JSON and calls, and holds them to their schemas."""

import json
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from threading import Event

from almanac_brain.calls.enforcing import misfit
from almanac_brain.output import OutputReader
from almanac_brain.runtimes.base import Job, Step, Steps
from almanac_contracts.errors import BadInputError
from almanac_contracts.models import (
    BrainOutput,
    BrainRequest,
    Finish,
    TextDelta,
    TokenChoice,
    ToolCall,
)
from almanac_serving.openmp import releasing_openmp_threads

Generate = Callable[[Job], Steps]
Outputs = Generator[BrainOutput, None, None]


@dataclass(frozen=True)
class Writer:
    job_for: Callable[[BrainRequest], Job]
    generate: Generate

    def stream(self, request: BrainRequest, cancel: Event) -> Outputs:
        if request.json_schema is None or request.require_tool:
            yield from self._prose_or_calls(request, cancel)
            return
        if request.tools:
            # Held to the schema it could call nothing, so it is first seen how it begins.
            free = request.model_copy(update={"json_schema": None})
            with closing(self._prose_or_calls(free, cancel)) as outputs:
                first = next(each for each in outputs if not isinstance(each, TokenChoice))
                if isinstance(first, ToolCall):
                    yield first
                    yield from outputs
                    return
        yield from self._json(request, cancel)

    def _json(self, request: BrainRequest, cancel: Event) -> Outputs:
        text = ""
        with closing(self._write(request, cancel)) as outputs:
            for output in outputs:
                text += output.text if isinstance(output, TextDelta) else ""
                if isinstance(output, Finish) and output.reason == "stop" and not request.stop:
                    _require_fit(_json_misfit(text, request))
                yield output

    def _prose_or_calls(self, request: BrainRequest, cancel: Event) -> Outputs:
        """A free call that breaks a strict tool's schema is written again, and held to it."""
        with closing(self._write(request, cancel)) as outputs:
            for output in outputs:
                if not (isinstance(output, ToolCall) and (fault := _call_misfit(output, request))):
                    yield output
                    continue
                _require_fit(fault if request.require_tool else None)
                tools = tuple(tool for tool in request.tools if tool.name == output.name)
                held = request.model_copy(update={"tools": tools, "require_tool": True})
                *again, finish = self._prose_or_calls(held, cancel)
                if not (calls := [each for each in again if isinstance(each, ToolCall)]):
                    yield finish
                    return
                yield from calls

    def _write(self, request: BrainRequest, cancel: Event) -> Outputs:
        job = self.job_for(request)
        is_json_reply = job.schema is not None and not request.require_tool
        reader = OutputReader(() if is_json_reply else request.tools, request.stop)
        if job.schema is not None and request.require_tool:
            reader.feed("<tool_call>")
        step = Step()
        with releasing_openmp_threads(), closing(self.generate(job)) as steps:
            for step in steps:
                if cancel.is_set():
                    break
                yield from step.choices
                if text := reader.feed(step.text):
                    yield TextDelta(text=text)
                if reader.stopped or reader.lost_in_thought or cancel.is_set():
                    break
        finish = partial(
            Finish,
            prompt_tokens=step.prompt_tokens,
            completion_tokens=step.completion_tokens,
            cached_tokens=step.cached_tokens,
        )
        if cancel.is_set():
            yield finish(reason="cancelled")
            return
        cut_short = (step.cut_short or reader.lost_in_thought) and not reader.stopped
        text, calls = reader.finish(cut_short=cut_short)
        if text:
            yield TextDelta(text=text)
        yield from calls
        yield finish(reason="tool_calls" if calls else "length" if cut_short else "stop")


def _json_misfit(text: str, request: BrainRequest) -> str | None:
    try:
        return misfit(json.loads(text), request.json_schema or {})
    except ValueError:
        return "the reply is not JSON"


def _call_misfit(call: ToolCall, request: BrainRequest) -> str | None:
    strict = {tool.name: tool.parameters for tool in request.tools if tool.strict}
    return misfit(call.arguments, strict[call.name]) if call.name in strict else None


def _require_fit(fault: str | None) -> None:
    if fault:
        raise BadInputError(f"This brain's runtime can't enforce the schema: {fault}.")
