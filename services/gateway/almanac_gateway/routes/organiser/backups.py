"""Backup and restore."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import UTC, datetime
from tempfile import TemporaryFile
from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile
from fastapi.responses import StreamingResponse

from almanac_gateway.organiser.backup import restore_backup, write_backup
from almanac_gateway.organiser.tasks import Task, Tasks
from almanac_gateway.wiring import Wiring
from almanac_serving.progress import Progress

_CHUNK_BYTES = 1 << 20


class Zip(StreamingResponse):
    media_type = "application/zip"


def router(wiring: Wiring, tasks: Tasks) -> APIRouter:
    routes = APIRouter()

    @routes.get("/backup", summary="Everything that is stored, as one file", response_class=Zip)
    def download_backup() -> Response:
        # Written whole first, so that a failure is an error and never half a file.
        with ExitStack() as stack:
            file = stack.enter_context(TemporaryFile())
            write_backup(wiring, file)
            size, kept = file.tell(), stack.pop_all()

        def chunks() -> Iterator[bytes]:
            with kept:
                file.seek(0)
                yield from iter(lambda: file.read(_CHUNK_BYTES), b"")

        name = f'attachment; filename="almanac-{datetime.now(UTC):%Y-%m-%d-%H%M}.zip"'
        return Zip(chunks(), headers={"Content-Disposition": name, "Content-Length": str(size)})

    @routes.post("/restore", summary="Add a backup to what is stored", status_code=202)
    def start_restore(
        file: UploadFile,
        force: Annotated[
            bool, Form(description="Replace a field that has pages which the backup lacks.")
        ] = False,
    ) -> Task:
        with ExitStack() as stack:
            # The upload is closed when this request ends.
            copy = stack.enter_context(TemporaryFile())
            shutil.copyfileobj(file.file, copy)

            def restore(progress: Progress) -> str:
                return restore_backup(wiring, copy, progress, force=force).describe()

            return tasks.start(restore, stack.pop_all().close)

    return routes
