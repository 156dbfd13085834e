"""The gateway's state in SQLite. It holds secrets, so the file is private."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from .errors import StateError

APPLICATION_ID = int.from_bytes(b"ntr8", "big")
FORMAT_VERSION = 1

SCHEMA = """
CREATE TABLE nodes (
    node INTEGER PRIMARY KEY,
    name TEXT,
    psk BLOB,                            -- NULL once revoked
    session INTEGER NOT NULL DEFAULT 0,
    keys BLOB,
    highest INTEGER NOT NULL DEFAULT -1, -- the highest sequence number accepted
    seen BLOB NOT NULL DEFAULT x''       -- bit i: highest - i was accepted
);
CREATE TABLE openings (                  -- unfinished: one a node at most
    node INTEGER PRIMARY KEY,
    session INTEGER NOT NULL,
    content BLOB NOT NULL,
    filled BLOB NOT NULL                 -- bit i: byte i has come
);
CREATE TABLE early (                     -- packets that came before their opening, unverified
    id INTEGER PRIMARY KEY,
    node INTEGER NOT NULL,
    frame BLOB NOT NULL
);
CREATE INDEX early_by_node ON early (node);
CREATE TABLE readings (                  -- accepted, and not yet handed on
    id INTEGER PRIMARY KEY,
    node INTEGER NOT NULL,
    name TEXT,
    session INTEGER NOT NULL,
    sequence INTEGER NOT NULL,
    data BLOB NOT NULL,
    received TEXT NOT NULL
)"""


class Database:
    def __init__(self, path: str | os.PathLike[str], create: bool = False) -> None:
        self.path = Path(path)
        if not self.path.exists():
            if not create:
                raise StateError(f"{path}: no such database; `ntru8 provision` makes one")
            self.path.touch(0o600)
        with self._reporting():
            self.connection = sqlite3.connect(self.path, timeout=30, isolation_level=None)
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def _prepare(self) -> None:
        with self.transaction() as sql:
            (application,) = sql.execute("PRAGMA application_id").fetchone()
            (version,) = sql.execute("PRAGMA user_version").fetchone()
            if not application and not sql.execute("SELECT 1 FROM sqlite_master").fetchone():
                self.path.chmod(0o600)
                for statement in SCHEMA.split(";"):
                    sql.execute(statement)
                sql.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                sql.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            elif application != APPLICATION_ID:
                raise StateError(f"{self.path} is another program's database")
            elif version != FORMAT_VERSION:
                raise StateError(f"{self.path} has format {version}, from a newer ntru8")
        with self._reporting():
            for setting in ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON"):
                self.connection.execute(f"PRAGMA {setting}")

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StateError(f"{self.path}: {error}") from error

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._reporting(), self.connection:
            self.connection.execute("BEGIN IMMEDIATE")
            yield self.connection

    def close(self) -> None:
        self.connection.close()
