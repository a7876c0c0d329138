"""The parts of OpenAI's API that the three model services share."""

from collections.abc import Callable
from typing import Literal

from fastapi import APIRouter

from almanac_contracts.base import Value
from almanac_contracts.errors import NotFoundError
from almanac_contracts.models import ModelStatus

DEFAULT_MODEL = "default"


class UnknownModelError(NotFoundError):
    code = "model_not_found"


class ServedModel(ModelStatus):
    object: Literal["model"] = "model"
    created: int = 0
    owned_by: str = "unwritten-almanac"


class ModelList(Value):
    object: Literal["list"] = "list"
    data: list[ServedModel]


def models_router(*statuses: Callable[[], ModelStatus]) -> APIRouter:
    router = APIRouter()

    @router.get("/v1/models", summary="The models served, and the state of each")
    def list_models() -> ModelList:
        return ModelList(data=[ServedModel(**status().model_dump()) for status in statuses])

    return router


def require_model(asked: str, status: ModelStatus) -> None:
    """Another model's name is refused, since answering anyway would switch models silently."""
    if asked not in (DEFAULT_MODEL, status.id):
        raise UnknownModelError(
            f"The model {asked[:100]!r} is not served here. "
            f"Ask for {status.id!r} or {DEFAULT_MODEL!r}."
        )
