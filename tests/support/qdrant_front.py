"""Qdrant's REST routes over qdrant-client's local mode, so that several processes can share it.

A stand-in for tests, with only the routes that the field store uses. Every body is validated by
the client's own models of Qdrant's API.

    python -m tests.support.qdrant_front --port 6333 --path DIR
"""

import argparse
import warnings

import uvicorn
from fastapi import FastAPI
from fastapi.responses import JSONResponse
from qdrant_client import QdrantClient, models


def _ok(result):
    return {"result": result, "status": "ok", "time": 0.0}


def create_app(path=None):
    """Every route is async, which keeps all calls of the local client on one thread, in turn."""
    warnings.filterwarnings("ignore", message=".*[Ll]ocal.*")
    local = QdrantClient(path=path) if path else QdrantClient(":memory:")
    app = FastAPI()

    @app.exception_handler(ValueError)
    async def refuse(request, error):
        status = {"not found": 404, "already exists": 409}
        code = next((code for words, code in status.items() if words in str(error)), 400)
        return JSONResponse({"status": {"error": str(error)}, "time": 0.0}, code)

    @app.get("/healthz")
    @app.get("/readyz")
    async def health():
        return "ok"

    @app.get("/aliases")
    async def aliases():
        return _ok(local.get_aliases())

    @app.post("/collections/aliases")
    async def change_aliases(body: models.ChangeAliasesOperation):
        return _ok(local.update_collection_aliases(body.actions))

    @app.get("/collections")
    async def collections():
        return _ok(local.get_collections())

    @app.get("/collections/{name}/exists")
    async def exists(name: str):
        return _ok({"exists": local.collection_exists(name)})

    @app.put("/collections/{name}")
    async def create(name: str, body: models.CreateCollection):
        return _ok(local.create_collection(name, body.vectors, body.sparse_vectors))

    @app.delete("/collections/{name}")
    async def drop(name: str):
        return _ok(local.delete_collection(name))

    @app.put("/collections/{name}/index")
    async def index(name: str, body: models.CreateFieldIndex):
        return _ok(local.create_payload_index(name, body.field_name, body.field_schema))

    @app.put("/collections/{name}/points")
    async def upsert(name: str, body: models.PointsList):
        return _ok(local.upsert(name, body.points, update_filter=body.update_filter))

    @app.post("/collections/{name}/points")
    async def retrieve(name: str, body: models.PointRequest):
        return _ok(local.retrieve(name, body.ids, with_payload=body.with_payload))

    @app.post("/collections/{name}/points/payload")
    async def set_payload(name: str, body: models.SetPayload):
        return _ok(local.set_payload(name, body.payload, body.filter))

    @app.post("/collections/{name}/points/delete")
    async def delete(name: str, body: models.FilterSelector):
        return _ok(local.delete(name, body))

    @app.post("/collections/{name}/points/scroll")
    async def scroll(name: str, body: models.ScrollRequest):
        points, offset = local.scroll(
            name, body.filter, body.limit, offset=body.offset, with_payload=body.with_payload
        )
        return _ok({"points": points, "next_page_offset": offset})

    @app.post("/collections/{name}/points/query")
    async def query(name: str, body: models.QueryRequest):
        found = local.query_points(
            name, body.query, using=body.using, limit=body.limit, with_payload=body.with_payload
        )
        return _ok(found)

    return app


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--port", type=int, required=True)
    parser.add_argument("--path", help="Keeps the collections here, to survive a restart.")
    arguments = parser.parse_args()
    uvicorn.run(create_app(arguments.path), port=arguments.port, log_level="warning")
