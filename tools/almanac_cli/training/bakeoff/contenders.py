"""Names the brains to compare."""

from almanac_brain.adapters import NO_ADAPTER
from almanac_contracts.errors import ModelUnavailableError
from almanac_contracts.models import Brain
from almanac_gateway.wiring import Loadable, Wiring
from almanac_serving.settings import Settings

CLASSIFIER = "classifier"
BASE = "base"
CONFIGURED = "configured"


def default_contenders(settings: Settings) -> list[str]:
    if settings.brain_url or settings.brain_upstream_url:
        return [CLASSIFIER, CONFIGURED]
    has_adapter = settings.brain_adapter not in (None, NO_ADAPTER)
    return [CLASSIFIER, BASE, CONFIGURED] if has_adapter else [CLASSIFIER, BASE]


def contender_settings(name: str, settings: Settings) -> Settings:
    """For `configured`, `base`, the URL of a brain service, or `MODEL[+ADAPTER][@SERVER]`."""
    if name == CONFIGURED:
        return settings
    if name.startswith(("http://", "https://")):
        return settings.model_copy(update={"brain_url": name})
    weights, _, server = name.partition("@")
    model, _, adapter = weights.partition("+")
    return settings.model_copy(
        update={
            "brain_url": None,
            "brain_model": settings.brain_model if model == BASE else model,
            "brain_adapter": adapter or NO_ADAPTER,
            "brain_upstream_url": server or None,
        }
    )


def ready_brain(name: str, settings: Settings) -> Brain:
    brain = Wiring(contender_settings(name, settings)).brain
    if isinstance(brain, Loadable):
        brain.load()
    status = brain.status()
    if status.state != "ready":
        raise ModelUnavailableError(f"{name} is {status.state}. {status.detail or ''}".strip())
    return brain
