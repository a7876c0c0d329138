"""One visitor's files, under the platform's data folder."""

import hashlib
import re
import shutil
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Literal, TypeVar

from platformdirs import user_data_path
from pydantic import BaseModel, ValidationError

from app_kit.errors import NotFoundError, TooLargeError, UnavailableError

MOST_BYTES = 2 * 1024**3
_NAME = re.compile(r"[\w-]{1,80}(/[\w-]{1,80})*\.\w{1,5}", re.ASCII)
_GONE = "That is not here. It may have been deleted."


class Document(BaseModel):
    version: Literal[1] = 1


DocumentT = TypeVar("DocumentT", bound=Document)


class Files:
    """Its calls do not yield, so a load, a change and a save in one go are never interleaved."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @classmethod
    def of(cls, app: str, visitor: str) -> "Files":
        """A visitor's name is the key to their files, so only its hash is on the disk."""
        return cls(user_data_path(app) / hashlib.sha256(visitor.encode()).hexdigest())

    def has(self, name: str) -> bool:
        return self._path(name).is_file()

    def read(self, name: str) -> bytes:
        if not self.has(name):
            raise NotFoundError(_GONE)
        return self._path(name).read_bytes()

    def write(self, name: str, content: bytes) -> None:
        """Replaces a file whole, or not at all."""
        path = self._path(name)
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            path.parent.mkdir(parents=True, exist_ok=True)
            with NamedTemporaryFile(dir=path.parent, delete=False) as draft:
                draft.write(content)
            Path(draft.name).replace(path)
        except OSError as error:
            raise UnavailableError(f"It could not be saved: {error.strerror}.") from error

    def load(self, name: str, kind: type[DocumentT], blank: DocumentT | None = None) -> DocumentT:
        if blank and not self.has(name):
            return blank
        try:
            return kind.model_validate_json(self.read(name))
        except ValidationError as error:
            raise UnavailableError(
                f"The saved file {name} is damaged, or is from a newer release. It is unchanged."
            ) from error

    def save(self, name: str, document: Document) -> None:
        self.write(name, document.model_dump_json().encode())

    def find(self, pattern: str) -> list[str]:
        """Returns the names that match, the last saved first."""
        paths = sorted(self._folder.glob(pattern), key=lambda path: -path.stat().st_mtime_ns)
        return [path.relative_to(self._folder).as_posix() for path in paths]

    def require_room(self) -> None:
        if sum(path.stat().st_size for path in self._folder.rglob("*")) > MOST_BYTES:
            raise TooLargeError(f"You have {MOST_BYTES >> 30} GB saved. Delete something first.")

    def delete(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def delete_beside(self, name: str) -> None:
        """Deletes a file with the folder that it is in."""
        if self.has(name):
            shutil.rmtree(self._path(name).parent)

    def _path(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise NotFoundError(_GONE)
        return self._folder / name
