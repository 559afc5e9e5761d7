"""A data folder's SQLite file, which has a record for each version of each object."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

FORMAT_VERSION = 2
FILE_NAME = "puzzledrop.sqlite"
COLUMNS = "bucket, key, version_id, modified, etag, headers, size, properties"
INSERT = f"INSERT INTO versions (number, {COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"

_SETTINGS = """
PRAGMA locking_mode = EXCLUSIVE;  -- release 0.3.0 knows no other lock
PRAGMA journal_mode = TRUNCATE;
PRAGMA synchronous = FULL;
PRAGMA fullfsync = ON;
PRAGMA secure_delete = ON;  -- what is deleted may be personal data
"""
_TABLES = f"""
PRAGMA auto_vacuum = FULL;
BEGIN;
CREATE TABLE versions (
    number INTEGER PRIMARY KEY,  -- in the order of the uploads. It names the body's file
    bucket TEXT, key TEXT, version_id TEXT, modified TEXT,
    etag TEXT,  -- a delete marker has none
    headers TEXT, size INTEGER, properties TEXT
);
CREATE INDEX by_key ON versions (bucket, key);
CREATE TABLE upgrade (at TEXT);  -- when it left format 1, in which nothing expired
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


@dataclass(frozen=True)
class Record:
    """All that is kept of one version, apart from its body."""

    bucket: str
    key: str
    version_id: str
    modified: datetime
    etag: str | None  # a delete marker has none
    headers: dict[str, str]
    size: int
    properties: dict[str, Any]  # the checksum, storage class, tags and so on

    @classmethod
    def of_row(cls, row: list[Any]) -> "Record":
        """Raises a ValueError that names the fault, if the row is damaged."""
        bucket, key, version_id, modified, etag, headers, size, properties = row
        texts = (bucket, key, version_id, modified, headers, properties, etag or "")
        if not all(isinstance(text, str) for text in texts) or not isinstance(size, int):
            raise ValueError("a part of it cannot be read")
        return cls(
            bucket,
            key,
            version_id,
            _time_in(modified),
            etag,
            _headers_in(headers),
            size,
            _object_in(properties, "properties"),
        )

    def as_row(self) -> tuple[Any, ...]:
        return (
            self.bucket,
            self.key,
            self.version_id,
            self.modified.isoformat(),
            self.etag,
            json.dumps(self.headers),
            self.size,
            json.dumps(self.properties),
        )


def _time_in(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text).replace(tzinfo=None)
    except ValueError as error:
        raise ValueError("its time cannot be read") from error


def _headers_in(text: str) -> dict[str, str]:
    headers = _object_in(text, "headers")
    if not all(isinstance(value, str) for value in headers.values()):
        raise ValueError("its headers cannot be read")
    return headers


def _object_in(text: str, what: str) -> dict[str, Any]:
    try:
        found = json.loads(text)
    except ValueError:
        found = None
    if not isinstance(found, dict):
        raise ValueError(f"its {what} cannot be read")
    return found


def connect(path: Path) -> sqlite3.Connection:
    """Opens the file, and makes its tables if it is new."""
    database = sqlite3.connect(path, timeout=0, check_same_thread=False)
    database.text_factory = _text_or_bytes
    try:
        database.executescript(_SETTINGS)
        if format_of(database) == 0:
            database.executescript(_TABLES)
        database.executescript("BEGIN EXCLUSIVE; COMMIT;")
    except sqlite3.Error:
        database.close()
        raise
    return database


def _text_or_bytes(stored: bytes) -> str | bytes:
    """One damaged text would otherwise end the whole query."""
    try:
        return stored.decode()
    except UnicodeDecodeError:
        return stored


def format_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def is_sound(database: sqlite3.Connection) -> bool:
    """Says whether SQLite's own structures are whole."""
    try:
        return bool(database.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok")
    except sqlite3.DatabaseError:
        return False


def upgraded_at(database: sqlite3.Connection) -> datetime:
    """Gives the earliest of all times for a folder that never had format 1."""
    row = database.execute("SELECT at FROM upgrade").fetchone()
    if not row:
        return datetime.min
    try:
        return _time_in(str(row[0]))
    except ValueError:
        return datetime(9000, 1, 1)  # in doubt, nothing expires


def rows(database: sqlite3.Connection, where: str = "true", *values: str) -> Iterator[Any]:
    """Gives each row with its number first, the oldest first."""
    query = f"SELECT number, {COLUMNS} FROM versions WHERE {where} ORDER BY number"
    return database.execute(query, values)
