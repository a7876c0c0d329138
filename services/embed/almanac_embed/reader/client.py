"""The reader, in another service."""

from collections.abc import Sequence
from threading import Event

from cachetools.func import ttl_cache

from almanac_contracts.errors import AlmanacError, ModelUnavailableError
from almanac_contracts.models import ModelStatus
from almanac_embed.reader.api import ENTAILMENT, Ranking, ServedReader
from almanac_serving.cancellation import stop_if_cancelled
from almanac_serving.client import ServiceClient
from almanac_serving.embeddings.api import well_formed
from almanac_serving.openai import DEFAULT_MODEL

_STATUS_SECONDS = 3
_DOCUMENTS_A_REQUEST = 16


class HttpReader:
    def __init__(self, url: str, key: str | None = None) -> None:
        self._service = ServiceClient("embed", url, key)
        self._served = ttl_cache(ttl=1)(self._ask_what_is_served)

    def status(self) -> ModelStatus:
        return ModelStatus(**self._served().model_dump(exclude={"identity"}))

    def identity(self) -> str:
        served = self._served()
        if not served.identity:
            raise ModelUnavailableError(served.detail or f"{served.id} is {served.state}.")
        return served.identity

    def read(
        self,
        query: str,
        documents: Sequence[str],
        cancel: Event | None = None,
        *,
        entailment: bool = False,
    ) -> list[float]:
        model = ENTAILMENT if entailment else DEFAULT_MODEL
        scores: list[float] = []
        for at in range(0, len(documents), _DOCUMENTS_A_REQUEST):
            stop_if_cancelled(cancel)
            batch = [well_formed(text) for text in documents[at : at + _DOCUMENTS_A_REQUEST]]
            body = {"model": model, "query": well_formed(query), "documents": batch}
            results = self._service.ask(Ranking, "POST", "/v1/rerank", json=body).results
            scores += [each.relevance_score for each in sorted(results, key=lambda r: r.index)]
        return scores

    def _ask_what_is_served(self) -> ServedReader:
        try:
            return self._service.ask(
                ServedReader, "GET", "/v1/rerank/model", timeout=_STATUS_SECONDS
            )
        except AlmanacError as error:
            return ServedReader(id="reader", state="down", detail=str(error), identity="")
