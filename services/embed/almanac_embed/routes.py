"""`/v1/embeddings`, for the embed service and the gateway alike."""

from threading import Event

import numpy as np
from fastapi import APIRouter, Request, Response

from almanac_contracts.errors import BadInputError, BusyError, ModelUnavailableError, TooLargeError
from almanac_contracts.models import MeteredEmbedder, Vectors
from almanac_serving.embeddings.api import (
    Embedding,
    EmbeddingList,
    EmbeddingRequest,
    Usage,
    VectorSpace,
    to_base64,
)
from almanac_serving.errors import documented
from almanac_serving.gate import Gate
from almanac_serving.openai import UnknownModelError, require_model
from almanac_serving.streaming import call


def router(embedder: MeteredEmbedder, queue: int = 256) -> APIRouter:
    """The default queue holds one query from everyone in a full room."""
    routes = APIRouter(responses=documented(ModelUnavailableError))
    gate = Gate(queue, "embeddings")

    @routes.post(
        "/v1/embeddings",
        summary="Unit vectors for texts",
        response_model=EmbeddingList,
        responses=documented(BadInputError, UnknownModelError, TooLargeError, BusyError),
    )
    async def create_embeddings(body: EmbeddingRequest, request: Request) -> Response:
        # Serialised off the event loop too: a full request has over a million numbers.
        reply = await call(request, lambda stop: _embed(embedder, body, stop), gate)
        return Response(reply, media_type="application/json")

    @routes.get("/v1/embeddings/identity", summary="The name of the vector space")
    def read_identity() -> VectorSpace:
        return VectorSpace(identity=embedder.identity())

    return routes


def _embed(embedder: MeteredEmbedder, body: EmbeddingRequest, cancel: Event) -> str:
    status = embedder.status()
    require_model(body.model, status)
    texts = [body.input] if isinstance(body.input, str) else body.input
    vectors, tokens = embedder.embed_metered(texts, body.input_type, cancel)
    if body.dimensions:
        vectors = _shorten(vectors, body.dimensions)
    packed = body.encoding_format == "base64"
    return EmbeddingList(
        model=status.id,
        identity=embedder.identity(),
        data=[
            Embedding(index=index, embedding=to_base64(vector) if packed else vector.tolist())
            for index, vector in enumerate(vectors)
        ],
        usage=Usage(prompt_tokens=tokens, total_tokens=tokens),
    ).model_dump_json()


def _shorten(vectors: Vectors, dimensions: int) -> Vectors:
    if dimensions > vectors.shape[1]:
        raise BadInputError(f"dimensions: this model has only {vectors.shape[1]}.")
    kept = vectors[:, :dimensions]
    unit: Vectors = kept / np.linalg.norm(kept, axis=1, keepdims=True)
    return unit
