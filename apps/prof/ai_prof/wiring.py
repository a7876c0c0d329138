"""The models that the environment names."""

from ai_prof.preparation import Roles
from app_kit.endpoint import Endpoint

NAME = "ai-prof"


def open_roles() -> Roles:
    return Roles(*(Endpoint(f"AI_PROF_{role}") for role in ("BRAIN", "VISION", "EMBEDDING")))
