"""The brain in this process: it writes prompts and reads calls, around one of the runtimes."""

import json
from collections.abc import Callable, Generator
from contextlib import closing
from threading import Event

from almanac_brain.calls.enforcing import misfit
from almanac_brain.catalog import choose
from almanac_brain.loading import Loaded, load_brain
from almanac_brain.output import OutputReader
from almanac_brain.runtimes.base import Job, Step, Steps
from almanac_contracts.errors import BadInputError
from almanac_contracts.models import (
    BrainOutput,
    BrainRequest,
    ChatMessage,
    Finish,
    ModelStatus,
    TextDelta,
    TokenChoice,
    ToolCall,
)
from almanac_serving.lifecycle import Loader
from almanac_serving.openmp import releasing_openmp_threads
from almanac_serving.settings import Settings
from almanac_serving.weights import Weights

Generate = Callable[[Job], Steps]
Outputs = Generator[BrainOutput, None, None]
_WARM_UP = BrainRequest(messages=(ChatMessage(role="user", content="Hello"),), max_tokens=2)


class LocalBrain:
    def __init__(
        self, settings: Settings, on_device: Callable[[Generate], Generate] | None = None
    ) -> None:
        """`on_device` wraps generation alone, as `spaces.GPU` does to run it in a forked worker.

        Such a GPU is lent to torch alone, so a known model is not quantised for it, and a GGUF
        stays on the CPU.
        """
        model = choose(settings).id
        on_device = None if Weights.parse(model).is_gguf else on_device
        self._has_own_device = on_device is None
        self._settings = settings.model_copy(update={"brain_quantised": False} if on_device else {})
        self._loader = Loader(model, self._load)

        def generate(job: Job) -> Steps:
            yield from self._loader.get().runtime.generate(job)

        self._generate = on_device(generate) if on_device else generate

    def start(self) -> None:
        self._loader.start()

    def load(self) -> None:
        self._loader.get()

    def status(self) -> ModelStatus:
        status = self._loader.status()
        if status.state != "ready":
            return status
        loaded = self._loader.get()
        if trouble := loaded.runtime.trouble():
            return ModelStatus(id=loaded.model.id, state="down", detail=trouble)
        adapter = loaded.adapter
        detail = f"with the adapter {adapter.name}" if adapter else "base model, with no adapter"
        return ModelStatus(id=loaded.model.id, state="ready", detail=detail)

    def identity(self) -> str:
        return self._loader.get().identity()

    def is_tuned(self) -> bool:
        if self._loader.status().state != "ready":
            return False
        adapter = self._loader.get().adapter
        return adapter is not None and adapter.manifest is not None

    def count_tokens(self, text: str) -> int:
        loaded = self._loader.get()
        return loaded.runtime.count_tokens(loaded.prompter.as_text(text))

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
        job = self._loader.get().job(request)
        is_json_reply = job.schema is not None and not request.require_tool
        reader = OutputReader(() if is_json_reply else request.tools, request.stop)
        if job.schema is not None and request.require_tool:
            reader.feed("<tool_call>")
        step = Step()
        with releasing_openmp_threads(), closing(self._generate(job)) as steps:
            for step in steps:
                if cancel.is_set():
                    break
                yield from step.choices
                if text := reader.feed(step.text):
                    yield TextDelta(text=text)
                if reader.stopped or reader.lost_in_thought or cancel.is_set():
                    break
        counts = {"prompt_tokens": step.prompt_tokens, "completion_tokens": step.completion_tokens}
        if cancel.is_set():
            yield Finish(reason="cancelled", **counts)
            return
        cut_short = (step.cut_short or reader.lost_in_thought) and not reader.stopped
        text, calls = reader.finish(cut_short=cut_short)
        if text:
            yield TextDelta(text=text)
        yield from calls
        yield Finish(reason="tool_calls" if calls else "length" if cut_short else "stop", **counts)

    def _load(self) -> Loaded:
        loaded = load_brain(self._settings, self._loader.report)
        if self._has_own_device and not self._settings.brain_upstream_url:
            list(loaded.runtime.generate(loaded.job(_WARM_UP)))
        return loaded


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
