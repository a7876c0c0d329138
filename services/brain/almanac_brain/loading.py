"""Picks the runtime for the configured model, and loads it."""

from dataclasses import dataclass, replace

from almanac_brain.adapters import Adapter, configured
from almanac_brain.catalog import BrainModel, choose
from almanac_brain.prompting import Prompter
from almanac_brain.quantised.files import has_quantised_file, quantised_file
from almanac_brain.runtimes.base import Job, Runtime
from almanac_contracts.models import BrainRequest
from almanac_serving.pretrained import loading_pretrained
from almanac_serving.progress import Progress, silent
from almanac_serving.settings import Settings
from almanac_serving.weights import fetch, is_on_disk


@dataclass(frozen=True)
class Loaded:
    model: BrainModel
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

    def identity(self) -> str:
        """An adapter is left out if it takes part only in the prompts that it was taught."""
        identity = self.runtime.identity()
        if (adapter := self.adapter) and not (adapter.manifest and adapter.manifest.system_prompts):
            return f"{identity} with {adapter.name}"
        return identity


def must_download(settings: Settings) -> bool:
    model = choose(settings)
    if model.quantisation and has_quantised_file(model.id, model.quantisation):
        return False
    return not (settings.brain_upstream_url or is_on_disk(model.id))


def load_brain(settings: Settings, progress: Progress = silent) -> Loaded:
    model, adapter = configured(settings)
    runtime = _runtime(settings, model, adapter, progress)
    native = tuned = Prompter(model.call_format, runtime.control_tokens)
    if adapter and (manifest := adapter.manifest):
        tuned = Prompter(manifest.call_format, runtime.control_tokens, manifest.tools)
    return Loaded(model, runtime, adapter, native, tuned)


def _runtime(
    settings: Settings, model: BrainModel, adapter: Adapter | None, progress: Progress
) -> Runtime:
    url, prefix_cache = settings.brain_upstream_url, settings.brain_prefix_cache
    if url:
        from almanac_brain.runtimes.upstream import UpstreamRuntime

        return UpstreamRuntime(
            url, model.id, with_adapter=adapter is not None, prefix_cache=prefix_cache
        )
    if model.quantisation and settings.brain_quantised:
        weights = quantised_file(model.id, model.quantisation, progress)
    else:
        weights = fetch(model.id, "ALMANAC_BRAIN_MODEL", progress)
    if weights.suffix.lower() == ".gguf":
        from almanac_brain.runtimes.llama_runtime import LlamaRuntime

        return LlamaRuntime(weights, adapter, prefix_cache=prefix_cache)
    with loading_pretrained():
        from almanac_brain.runtimes.transformers_runtime import TransformersRuntime

        return TransformersRuntime(model.id, weights, adapter, prefix_cache=prefix_cache)
