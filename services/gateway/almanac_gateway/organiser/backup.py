"""Everything that an event has stored, as one zip file that any profile can restore.

backup.json           its version and date, the claims, the named keys and the counts
conversations.jsonl   a conversation a line
fields/NAME/          a field, laid out as on a laptop
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Literal, get_args
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile
from zlib import error as ZlibError  # noqa: N812

from pydantic import AwareDatetime, ValidationError

from almanac_advisor.claims.stored import StoredClaim, made_by, owner_of
from almanac_contracts.base import Value
from almanac_contracts.conversations import Conversation
from almanac_contracts.errors import (
    BadInputError,
    ConflictError,
    TooLargeError,
    UnavailableError,
    UnknownSessionError,
    UnreadableFormatError,
)
from almanac_contracts.fields import DEFAULT_FIELD
from almanac_contracts.records import Tally
from almanac_gateway.organiser.keys import NamedKey
from almanac_gateway.wiring import Wiring
from almanac_search.stores.files import FileStore
from almanac_search.stores.store import Build, DamagedFieldError, FieldStore, valid_name
from almanac_serving.progress import Progress
from almanac_serving.records import Records

MAX_BACKUP_BYTES = 4 * 1024**3
_MOST_UNPACKED_BYTES = 4 * MAX_BACKUP_BYTES
_MOST_FILES = 100_000
_MOST_RECORD_BYTES = 256 * 1024**2
_CONTENTS, _CONVERSATIONS, _FIELDS = "backup.json", "conversations.jsonl", "fields"


class WouldLoseError(ConflictError):
    code = "would_lose"


class _Contents(Value):
    version: Literal[1]
    created_at: AwareDatetime
    fields: tuple[str, ...]
    claims: tuple[StoredClaim, ...]
    keys: dict[str, NamedKey]
    counts: dict[Tally, dict[str, int]]


class Held(Value):
    fields: tuple[str, ...]
    conversations: int
    claims: int
    keys: int

    def describe(self) -> str:
        return (
            f"Fields: {', '.join(self.fields) or 'none'}. Conversations: {self.conversations:,}. "
            f"Claims: {self.claims:,}. Keys: {self.keys:,}."
        )


@contextmanager
def _scratch(wiring: Wiring) -> Iterator[Path]:
    try:
        wiring.settings.home.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix="backup-", dir=wiring.settings.home) as folder:
            yield Path(folder)
    except OSError as error:
        raise UnavailableError(f"The disk failed: {error.strerror or error}.") from error


def _claims(wiring: Wiring) -> Records[StoredClaim]:
    return Records(wiring.records, "claims", StoredClaim)


def _builds(store: FieldStore) -> Iterator[Build]:
    return (Build.load(stored) for stored in map(store.open, store.names()) if stored)


def write_backup(wiring: Wiring, file: IO[bytes]) -> Held:
    """Takes no lock: a build never changes, and each conversation is read whole."""
    claims, owners = _claims(wiring).all(), set()
    with _scratch(wiring) as folder, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        copies = FileStore(folder / _FIELDS)
        for build in _builds(wiring.store):
            copies.publish(build)
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            archive.write(path, path.relative_to(folder))
        with archive.open(_CONVERSATIONS, "w", force_zip64=True) as lines:
            for conversation in wiring.conversations.scan():
                owners.add(owner_of(conversation.session_id))
                lines.write(f"{conversation.model_dump_json()}\n".encode())
        contents = _Contents(
            version=1,
            created_at=datetime.now(UTC),
            fields=tuple(copies.names()),
            claims=tuple(claim for claim in claims.values() if claim.owner in owners),
            keys=dict(wiring.keys.records.all()),
            counts={tally: wiring.records.counts(tally) for tally in get_args(Tally)},
        )
        archive.writestr(_CONTENTS, contents.model_dump_json())
    return _held(contents, len(owners))


def restore_backup(wiring: Wiring, file: IO[bytes], progress: Progress, *, force: bool) -> Held:
    """Adds a backup to what is stored, once all of it is known to be sound.

    Its fields replace their namesakes. Later turns, revocations and takedowns are kept.
    """
    with _scratch(wiring) as folder:
        progress("Checking the backup", 0, 0)
        contents = _unpacked(file, folder)
        copies = FileStore(folder / _FIELDS)
        for build in () if force else _builds(copies):
            _refuse_to_lose_pages(build, wiring.store)
        for build in _builds(copies):
            progress(f"Restoring {build.manifest.info.name}", 0, 0)
            replace(wiring.builder, progress=progress).restore(build)
        progress("Restoring conversations", 0, 0)
        live = (each for each in _conversations(folder) if each.expires_at > datetime.now(UTC))
        conversations = len({_merge(each, wiring).session_id for each in live})
    _merge_records(contents, wiring)
    return _held(contents, conversations)


def _held(contents: _Contents, conversations: int) -> Held:
    claims, keys = len(contents.claims), len(contents.keys)
    return Held(fields=contents.fields, conversations=conversations, claims=claims, keys=keys)


def _unpacked(file: IO[bytes], folder: Path) -> _Contents:
    try:
        with ZipFile(file) as archive:
            members = archive.infolist()
            size = sum(member.file_size for member in members)
            is_large = size > _MOST_UNPACKED_BYTES or len(members) > _MOST_FILES
            if is_large or archive.getinfo(_CONTENTS).file_size > _MOST_RECORD_BYTES:
                raise TooLargeError(f"The backup unpacks to over {_MOST_UNPACKED_BYTES >> 30} GB.")
            if size > shutil.disk_usage(folder).free:
                raise TooLargeError(f"Restoring needs {size / 1e9:.1f} GB of free disk.")
            contents = _Contents.model_validate_json(archive.read(_CONTENTS))
            archive.extractall(folder)
        copies = FileStore(folder / _FIELDS)
        found = [valid_name(build.manifest.info.name) for build in _builds(copies)]
        if found != list(contents.fields) or not all(_conversations(folder)):
            raise BadZipFile
    except (ValidationError, UnreadableFormatError, DamagedFieldError) as error:
        raise BadInputError(
            "This backup is damaged, or was made by a newer release. Nothing was changed."
        ) from error
    except (BadZipFile, KeyError, EOFError, ZlibError, RuntimeError, FileNotFoundError) as error:
        raise BadInputError(
            "This is not a whole backup of the Almanac. Nothing was changed."
        ) from error
    return contents


def _conversations(folder: Path) -> Iterator[Conversation]:
    with (folder / _CONVERSATIONS).open("rb") as lines:
        yield from map(Conversation.model_validate_json, lines)


def _refuse_to_lose_pages(backed_up: Build, store: FieldStore) -> None:
    name = backed_up.manifest.info.name
    try:
        current = store.open(name)
    except DamagedFieldError:
        return
    # The shipped snapshot, which every new home builds by itself, is no loss.
    if not current or (name == DEFAULT_FIELD and current.manifest.info.notice):
        return
    kept = {(page.page, page.id) for page in (*backed_up.pages, *backed_up.manifest.hidden)}
    if lost := sum((page.page, page.id) not in kept for page in current.pages()):
        raise WouldLoseError(
            f"The backup lacks {lost:,} of the pages that the field {name} has now, so nothing "
            "was changed. To replace the field all the same, restore with --force."
        )


def _merge(backed_up: Conversation, wiring: Wiring) -> Conversation:
    """Keeps whichever was changed last."""
    try:
        return wiring.conversations.update(
            backed_up.session_id, lambda now: max(now, backed_up, key=lambda c: c.expires_at)
        )
    except UnknownSessionError:
        wiring.conversations.create(backed_up)
        return backed_up


def _merge_records(contents: _Contents, wiring: Wiring) -> None:
    claimed = {(claim.owner, claim.idea) for claim in _claims(wiring).all().values()}
    identity = made_by(wiring.embedder) if contents.claims else ""
    for claim in contents.claims:
        if (claim.owner, claim.idea) not in claimed:
            fresh = claim if claim.embedder == identity else claim.embedded(wiring.embedder)
            _claims(wiring).put(claim.claim.id, fresh)
    known = wiring.keys.records.all()
    for digest, key in contents.keys.items():
        if digest not in known or key.revoked_at:
            wiring.keys.records.put(digest, key)
    for tally, counts in contents.counts.items():
        now = wiring.records.counts(tally)
        wiring.records.add(tally, {key: max(0, n - now.get(key, 0)) for key, n in counts.items()})
