"""Crawls the Spaces of one organisation on the Hugging Face Hub."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from httpx2 import HTTPError
from huggingface_hub import HfApi
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled, RepositoryNotFoundError
from huggingface_hub.utils import (  # type: ignore[attr-defined]  # Exported lazily.
    build_hf_headers,
    hf_raise_for_status,
    http_stream_backoff,
    paginate,
)
from pydantic import BaseModel, ValidationError

from almanac_contracts.errors import BadInputError, UnavailableError
from almanac_contracts.limits import MAX_DOCUMENT_BYTES
from almanac_contracts.pages import Record
from almanac_index.sources.harvest import Advance, Gathering
from almanac_search.readme.card import read_card
from almanac_search.readme.repository import repository_record

_LISTED = (
    "cardData",
    "createdAt",
    "disabled",
    "lastModified",
    "likes",
    "models",
    "private",
    "sha",
    "tags",
)
_TIMEOUT_SECONDS = 30
# This many failures in a row are the Hub's or the network's, not the Spaces'.
_OUTAGE = 5
_CLOSED = {401: "gated or gone", 403: "gated", 404: "gone", 410: "gone", 451: "disabled"}

_Space = Mapping[str, Any]


class _Copy(BaseModel):
    """The files that were fetched from one revision of a Space."""

    version: Literal[1] = 1
    revision: str | None = None
    files: dict[str, str] = {}


def gather_spaces(organisation: str, cache: Path | None, advance: Advance) -> Gathering:
    """One request at a time. huggingface_hub waits out the Hub's rate limit when it is met."""
    if not re.fullmatch(r"\w[\w.-]{0,95}", organisation):
        raise BadInputError("give the name of a Hub organisation or user, as in hf:my-event.")
    crawl = _Crawl(HfApi().endpoint, cache / "hub" / organisation.lower() if cache else None)
    spaces = crawl.list_spaces(organisation)
    for done, space in enumerate(spaces, 1):
        crawl.visit(space)
        advance(done, len(spaces))
    crawl.forget_all_but(spaces)
    return crawl.gathering


class _Crawl:
    def __init__(self, endpoint: str, folder: Path | None) -> None:
        self.gathering = Gathering()
        self._endpoint = endpoint
        self._folder = folder
        self._failures_in_a_row = 0

    def list_spaces(self, organisation: str) -> list[_Space]:
        # `HfApi.list_spaces` parses each card as it goes, and one odd card would end the listing.
        query = {"author": organisation, "expand": _LISTED}
        try:
            listed = paginate(
                f"{self._endpoint}/api/spaces", query, build_hf_headers(), _TIMEOUT_SECONDS
            )
            # A Space that is pushed to between two pages can be listed on both.
            by_id = {space["id"]: space for space in listed}
        except (HTTPError, OfflineModeIsEnabled, ValueError) as error:
            raise UnavailableError(
                f"the Hub at {self._endpoint} did not list the Spaces of {organisation} "
                f"({_cause(error)}). Check the network and HF_TOKEN, and try again."
            ) from None
        return sorted(by_id.values(), key=lambda space: (space.get("createdAt") or "", space["id"]))

    def visit(self, space: _Space) -> None:
        space_id = space["id"]
        if closed := next((state for state in ("private", "disabled") if space.get(state)), None):
            self.gathering.skip(space_id, closed)
            return
        kept = self._load(space_id)
        revision = space.get("sha") or space.get("lastModified")
        copy = _Copy(revision=revision)
        if revision and kept.revision == revision:
            copy = kept.model_copy(deep=True)
        try:
            self.gathering.add(space_id, *self._record(space, copy, fetch=True))
        except (HTTPError, ValueError) as error:
            self._fall_back(space, kept, error)
        else:
            if copy != kept:
                self._save(space_id, copy)

    def forget_all_but(self, spaces: list[_Space]) -> None:
        if self._folder and spaces:
            current = {_file_name(space["id"]) for space in spaces}
            for file in self._folder.glob("*.json"):
                if file.name not in current:
                    file.unlink(missing_ok=True)

    def _fall_back(self, space: _Space, kept: _Copy, error: Exception) -> None:
        """A Space that fails today keeps the page that it had, unless it has been closed."""
        if reason := _CLOSED.get(_status(error)):
            self.gathering.skip(space["id"], reason)
            return
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= _OUTAGE or _status(error) == 429:
            raise UnavailableError(
                f"the Hub stopped answering at {space['id']} ({_cause(error)}). Run the same "
                "command again to resume; HF_TOKEN raises the rate limit."
            )
        reason = f"could not be fetched ({_cause(error)})"
        if kept.files:
            record, _ = self._record(space, kept, fetch=False)
            self.gathering.add(space["id"], record, [f"{reason}; the last copy was used"])
        else:
            self.gathering.skip(space["id"], reason)

    def _record(self, space: _Space, copy: _Copy, *, fetch: bool) -> tuple[Record, list[str]]:
        def read_file(name: str) -> str:
            if fetch and name not in copy.files:
                copy.files[name] = self._download(space["id"], name)
                self._failures_in_a_row = 0
            return copy.files.get(name, "")

        card = space["cardData"] if isinstance(space.get("cardData"), dict) else {}
        known = {
            "id": space["id"],
            "url": f"{self._endpoint}/spaces/{space['id']}",
            "title": _if_text(card.get("title")),
            "summary": _if_text(card.get("short_description")),
            "created_at": space.get("createdAt"),
            **{part: space.get(part) for part in ("tags", "models", "likes")},
        }
        readme = read_file("README.md")
        name = space["id"].rpartition("/")[2]
        record, problems = repository_record(name, read_card(readme), read_file, known)
        return record, problems if readme else ["no README"]

    def _download(self, space_id: str, name: str) -> str:
        """The start of a file, or nothing if the Space has no such file."""
        url = f"{self._endpoint}/spaces/{space_id}/resolve/main/{quote(name)}"
        with http_stream_backoff(
            "GET", url, headers=build_hf_headers(), timeout=_TIMEOUT_SECONDS, max_retries=2
        ) as response:
            try:
                hf_raise_for_status(response)
            except HfHubHTTPError as error:
                if response.status_code == 404 and not isinstance(error, RepositoryNotFoundError):
                    return ""
                raise
            start = next(response.iter_bytes(MAX_DOCUMENT_BYTES), b"")
        return start.decode("utf-8-sig", errors="replace")

    def _load(self, space_id: str) -> _Copy:
        if self._folder:
            with suppress(FileNotFoundError, ValidationError):
                return _Copy.model_validate_json((self._folder / _file_name(space_id)).read_bytes())
        return _Copy()

    def _save(self, space_id: str, copy: _Copy) -> None:
        """A copy that is cut short fails to load, and is only fetched again."""
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)
            (self._folder / _file_name(space_id)).write_bytes(copy.model_dump_json().encode())


def _file_name(space_id: str) -> str:
    return f"{hashlib.sha256(space_id.encode()).hexdigest()[:32]}.json"


def _if_text(value: object) -> str | None:
    return value if isinstance(value, str) else None


def _status(error: Exception) -> int:
    return error.response.status_code if isinstance(error, HfHubHTTPError) else 0


def _cause(error: Exception) -> str:
    return f"HTTP {_status(error)}" if _status(error) else type(error).__name__
