"""The brain in this process: it writes prompts and reads calls, around one of the runtimes."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, replace
from threading import Event

from almanac_brain.adapters import Adapter, configured_adapter
from almanac_brain.catalog import BrainModel, choose
from almanac_brain.output import OutputReader
from almanac_brain.prompting import Prompter
from almanac_brain.runtimes.base import Job, Runtime, Step, Steps
from almanac_contracts.models import (
    BrainOutput,
    BrainRequest,
    ChatMessage,
    Finish,
    ModelStatus,
    TextDelta,
)
from almanac_serving.lifecycle import Loader
from almanac_serving.openmp import releasing_openmp_threads
from almanac_serving.pretrained import loading_pretrained
from almanac_serving.settings import Settings
from almanac_serving.weights import Weights, fetch

Generate = Callable[[Job], Steps]
_WARM_UP = BrainRequest(messages=(ChatMessage(role="user", content="Hello"),), max_tokens=2)


@dataclass(frozen=True)
class Loaded:
    runtime: Runtime
    adapter: Adapter | None
    # In the base model's own call format.
    prompter: Prompter
    tuned_prompter: Prompter

    def job(self, request: BrainRequest) -> Job:
        manifest = self.adapter.manifest if self.adapter else None
        if manifest and not manifest.covers(request):
            return replace(self.prompter.job(request), adapted=False)
        return self.tuned_prompter.job(request)


class LocalBrain:
    def __init__(
        self, settings: Settings, on_device: Callable[[Generate], Generate] | None = None
    ) -> None:
        """`on_device` wraps generation alone, as `spaces.GPU` does to run it in a forked worker."""
        self._settings = settings
        self._loader = Loader(choose(settings).id, self._load)
        self._has_own_device = on_device is None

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
            return ModelStatus(id=status.id, state="down", detail=trouble)
        adapter = loaded.adapter
        detail = f"with the adapter {adapter.name}" if adapter else "base model, with no adapter"
        return ModelStatus(id=status.id, state="ready", detail=detail)

    def is_tuned(self) -> bool:
        if self._loader.status().state != "ready":
            return False
        adapter = self._loader.get().adapter
        return adapter is not None and adapter.manifest is not None

    def count_tokens(self, text: str) -> int:
        loaded = self._loader.get()
        return loaded.runtime.count_tokens(loaded.prompter.as_text(text))

    def stream(self, request: BrainRequest, cancel: Event) -> Generator[BrainOutput, None, None]:
        job = self._loader.get().job(request)
        reader = OutputReader(request.tools, request.stop)
        step = Step()
        with releasing_openmp_threads(), closing(self._generate(job)) as steps:
            for step in steps:
                if cancel.is_set():
                    break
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
        loaded = load_brain(self._settings)
        if self._has_own_device and not self._settings.brain_upstream_url:
            list(loaded.runtime.generate(loaded.job(_WARM_UP)))
        return loaded


def load_brain(settings: Settings) -> Loaded:
    model = choose(settings)
    adapter = configured_adapter(settings)
    runtime = _runtime(settings, model, adapter)
    native = tuned = Prompter(model.call_format, runtime.control_tokens)
    if adapter and (manifest := adapter.manifest):
        tuned = Prompter(manifest.call_format, runtime.control_tokens, manifest.tools)
    return Loaded(runtime, adapter, native, tuned)


def _runtime(settings: Settings, model: BrainModel, adapter: Adapter | None) -> Runtime:
    url, prefix_cache = settings.brain_upstream_url, settings.brain_prefix_cache
    if url:
        from almanac_brain.runtimes.upstream import UpstreamRuntime

        return UpstreamRuntime(
            url, model.id, with_adapter=adapter is not None, prefix_cache=prefix_cache
        )
    weights = fetch(model.id, "ALMANAC_BRAIN_MODEL")
    if Weights.parse(model.id).is_gguf:
        from almanac_brain.runtimes.llama_runtime import LlamaRuntime

        return LlamaRuntime(weights, adapter, prefix_cache=prefix_cache)
    with loading_pretrained():
        from almanac_brain.runtimes.transformers_runtime import TransformersRuntime

        return TransformersRuntime(weights, adapter, prefix_cache=prefix_cache)
