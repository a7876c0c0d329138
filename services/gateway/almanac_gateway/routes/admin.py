"""Administration: metrics, and the index builder's jobs, since only the gateway is published."""

from typing import Annotated

from fastapi import APIRouter, Depends, Path, Response
from fastapi.responses import PlainTextResponse
from pydantic import RootModel

from almanac_contracts.errors import (
    BadInputError,
    ModelUnavailableError,
    NotFoundError,
    TooLargeError,
    UnknownFieldError,
)
from almanac_gateway.wiring import Wiring
from almanac_index.service.jobs import Job, JobRequest, UnknownJobError
from almanac_serving.client import ServiceClient
from almanac_serving.errors import documented
from almanac_serving.metrics import Metrics


def router(wiring: Wiring, metrics: Metrics) -> APIRouter:
    routes = APIRouter(tags=["Administration"])
    refusals = documented(
        NotFoundError,
        UnknownFieldError,
        UnknownJobError,
        TooLargeError,
        BadInputError,
        ModelUnavailableError,
    )

    def index_builder() -> ServiceClient:
        if wiring.index_builder is None:
            raise NotFoundError(
                "This gateway has no index builder (ALMANAC_INDEX_URL). "
                "Refresh a field with `almanac index`."
            )
        return wiring.index_builder

    builder = Depends(index_builder)

    @routes.get("/metrics", summary="Prometheus metrics", response_class=PlainTextResponse)
    async def read_metrics() -> Response:
        return metrics.response()

    @routes.post(
        "/api/admin/jobs",
        summary="Refresh a field from its configured source",
        status_code=202,
        responses=refusals,
    )
    def start_job(job: JobRequest, service: Annotated[ServiceClient, builder]) -> Job:
        return service.ask(Job, "POST", "/v1/jobs", json=job.model_dump())

    @routes.get("/api/admin/jobs", summary="Recent jobs, newest first", responses=refusals)
    def list_jobs(service: Annotated[ServiceClient, builder]) -> list[Job]:
        return service.ask(RootModel[list[Job]], "GET", "/v1/jobs").root

    @routes.get("/api/admin/jobs/{job_id}", summary="One job's progress", responses=refusals)
    def read_job(
        job_id: Annotated[str, Path(pattern="^[0-9a-f]{1,64}$")],
        service: Annotated[ServiceClient, builder],
    ) -> Job:
        return service.ask(Job, "GET", f"/v1/jobs/{job_id}")

    return routes
