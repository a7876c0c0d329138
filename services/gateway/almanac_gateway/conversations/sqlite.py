"""Conversations in one SQLite file, which any number of threads and processes may share."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

from almanac_contracts.conversations import Conversation
from almanac_contracts.errors import UnavailableError
from almanac_gateway.conversations.stored import read_conversation, unknown_session
from almanac_gateway.conversations.sweeping import keep_sweeping

# With a write-ahead log, `NORMAL` loses nothing to a killed process and spares each turn an fsync.
# The counter comes before the body so that it is read without walking the body's pages.
_SETUP = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS conversations (
    id TEXT PRIMARY KEY,
    expires REAL NOT NULL,
    interruptions INTEGER NOT NULL DEFAULT 0,
    body TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS conversations_by_expiry ON conversations (expires);
"""
_LIVE = "WHERE id = ? AND expires > ?"


def _one(db: sqlite3.Connection, statement: str, session_id: str) -> Any:
    """Returns the one value that a statement gives for a conversation that has not expired."""
    rows = db.execute(statement, (session_id, time.time())).fetchall()
    if not rows:
        raise unknown_session()
    return rows[0][0]


class SqliteConversations:
    def __init__(self, path: Path, sweep_seconds: float = 5) -> None:
        self._path = path
        self._lock = Lock()
        # A process that was killed may have left deleted words in the log.
        self._log_is_clean = False
        keep_sweeping(self.sweep, sweep_seconds)

    @cached_property
    def _connection(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        db = sqlite3.connect(self._path, timeout=30, isolation_level=None, check_same_thread=False)
        db.executescript(_SETUP)
        return db

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._connection as db:
                yield db
        except (sqlite3.Error, OSError) as error:
            raise UnavailableError(f"{self._path.name} can't be used: {error}.") from error

    def create(self, conversation: Conversation) -> None:
        with self._open() as db:
            db.execute(
                "INSERT INTO conversations (id, expires, body) VALUES (?, ?, ?)",
                (
                    conversation.session_id,
                    conversation.expires_at.timestamp(),
                    conversation.model_dump_json(),
                ),
            )

    def get(self, session_id: str) -> Conversation:
        with self._open() as db:
            body = _one(db, f"SELECT body FROM conversations {_LIVE}", session_id)
        return read_conversation(body)

    def update(
        self, session_id: str, change: Callable[[Conversation], Conversation]
    ) -> Conversation:
        with self._open() as db:
            db.execute("BEGIN IMMEDIATE")
            body = _one(db, f"SELECT body FROM conversations {_LIVE}", session_id)
            changed = change(read_conversation(body))
            db.execute(
                "UPDATE conversations SET expires = ?, body = ? WHERE id = ?",
                (changed.expires_at.timestamp(), changed.model_dump_json(), session_id),
            )
        return changed

    def delete(self, session_id: str) -> None:
        with self._open() as db:
            _one(db, f"DELETE FROM conversations {_LIVE} RETURNING id", session_id)
            self._empty_log(db)

    def sweep(self) -> None:
        """Wipes the conversations that have expired."""
        if not os.path.exists(self._path):  # noqa: PTH110 (`Path.exists` can raise)
            return
        with self._open() as db:
            gone = db.execute("DELETE FROM conversations WHERE expires <= ?", (time.time(),))
            if gone.rowcount or not self._log_is_clean:
                self._empty_log(db)

    def _empty_log(self, db: sqlite3.Connection) -> None:
        """Until the log is emptied, both files still hold the words that were deleted."""
        is_blocked, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        self._log_is_clean = not is_blocked

    def scan(self) -> Iterator[Conversation]:
        following = "SELECT id, body FROM conversations WHERE id > ? AND expires > ? ORDER BY id"
        last = ""
        while True:
            with self._open() as db:
                rows = db.execute(f"{following} LIMIT 20", (last, time.time())).fetchall()
            if not rows:
                return
            last = rows[-1][0]
            yield from (read_conversation(body) for _, body in rows)

    def interrupt(self, session_id: str) -> int:
        raised = f"UPDATE conversations SET interruptions = interruptions + 1 {_LIVE}"
        with self._open() as db:
            return int(_one(db, f"{raised} RETURNING interruptions", session_id))

    def interruptions(self, session_id: str) -> int:
        with self._open() as db:
            return int(_one(db, f"SELECT interruptions FROM conversations {_LIVE}", session_id))
