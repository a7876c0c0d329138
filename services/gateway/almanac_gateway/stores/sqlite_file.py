"""One SQLite file, which any number of threads and processes may share."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from threading import Lock

from almanac_contracts.errors import UnavailableError

# With a write-ahead log, `NORMAL` loses nothing to a killed process and spares each turn an fsync.
_PRAGMAS = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
"""


class SqliteFile:
    def __init__(self, path: Path, setup: str) -> None:
        self.path = path
        self._setup = setup
        self._lock = Lock()

    @cached_property
    def _connection(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        db = sqlite3.connect(self.path, timeout=30, isolation_level=None, check_same_thread=False)
        db.executescript(_PRAGMAS + self._setup)
        return db

    @contextmanager
    def open(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._connection as db:
                yield db
        except (sqlite3.Error, OSError) as error:
            raise UnavailableError(f"{self.path.name} can't be used: {error}.") from error


def empty_log(db: sqlite3.Connection) -> bool:
    """Tells whether the log was emptied. Until then, both files hold the deleted words."""
    is_blocked, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not is_blocked
