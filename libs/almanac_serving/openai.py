"""The parts of OpenAI's API that the three model services share."""

from collections.abc import Callable
from typing import Literal

from fastapi import APIRouter

from almanac_contracts.base import Value
from almanac_contracts.errors import BadInputError, NotFoundError
from almanac_contracts.models import ModelStatus
from almanac_serving.errors import documented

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

    @router.get(
        "/v1/models/{model:path}",
        summary="One model, by its id. `default` is the first that is listed",
        responses=documented(BadInputError, UnknownModelError),
    )
    def retrieve_model(model: str) -> ServedModel:
        served = list_models().data
        for each in served:
            if model in (DEFAULT_MODEL, each.id):
                return each
        names = ", ".join(repr(each.id) for each in served)
        raise UnknownModelError(f"The model {model[:100]!r} is not served here, only {names}.")

    return router


def require_model(asked: str, status: ModelStatus) -> None:
    """Another model's name is refused, since answering anyway would switch models silently."""
    if asked not in (DEFAULT_MODEL, status.id):
        raise UnknownModelError(
            f"The model {asked[:100]!r} is not served here. "
            f"Ask for {status.id!r} or {DEFAULT_MODEL!r}."
        )
