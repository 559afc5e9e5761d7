"""A data folder's SQLite file, which has a record for each bucket and each version of an object."""

import json
import sqlite3
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from puzzledrop.local.emulator import StoredVersion

if TYPE_CHECKING:
    from cattrs import Converter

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
_BUCKETS_TABLE = "CREATE TABLE IF NOT EXISTS buckets (name TEXT, versioning TEXT)"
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
{_BUCKETS_TABLE};
CREATE TABLE upgrade (at TEXT);  -- when it left format 1, in which nothing expired
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


def version_in(row: list[Any]) -> StoredVersion:
    """Raises a ValueError that names the fault, if the row is damaged."""
    fields = dict(zip(COLUMNS.split(", "), row, strict=True))
    fields["headers"] = _json_in(fields["headers"], dict[str, str], "headers")
    fields["properties"] = _json_in(fields["properties"], dict[str, Any], "properties")
    return _converter().structure(fields, StoredVersion)


def row_of(version: StoredVersion) -> tuple[Any, ...]:
    return (
        version.bucket,
        version.key,
        version.version_id,
        version.modified.isoformat(),
        version.etag,
        json.dumps(version.headers),
        version.size,
        json.dumps(version.properties),
    )


@cache
def _converter() -> "Converter":
    import cattrs  # slow to import, and a stack in memory reads no row

    converter = cattrs.Converter(detailed_validation=False)
    converter.register_structure_hook_func(lambda kind: kind in (str, int), _exactly)
    converter.register_structure_hook(datetime, lambda value, _: _time_in(_exactly(value, str)))
    return converter


def _exactly(value: object, kind: type) -> Any:
    """By itself, cattrs would convert a value of the wrong type, such as 7 to "7"."""
    if not isinstance(value, kind):
        raise ValueError("a part of it cannot be read")
    return value


def _json_in(column: object, kind: Any, what: str) -> Any:
    text = _exactly(column, str)
    try:
        return _converter().structure(_exactly(json.loads(text), dict), kind)
    except ValueError as error:
        raise ValueError(f"its {what} cannot be read") from error


def _time_in(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text).replace(tzinfo=None)
    except ValueError as error:
        raise ValueError("its time cannot be read") from error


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


def buckets(database: sqlite3.Connection) -> dict[str, str | None]:
    """Gives each bucket's versioning. Its versions bring back a bucket whose record is lost."""
    try:
        stored = database.execute("SELECT name, versioning FROM buckets").fetchall()
    except sqlite3.DatabaseError:
        return {}
    states = (None, "Enabled", "Suspended")
    return {name: state for name, state in stored if isinstance(name, str) and state in states}


def keep_buckets(database: sqlite3.Connection, versioning: dict[str, str | None]) -> None:
    """A folder of release 0.4.0 gets the table with its first write, and needs no migration."""
    if buckets(database) != versioning:
        database.execute(_BUCKETS_TABLE)
        database.execute("DELETE FROM buckets")
        database.executemany("INSERT INTO buckets VALUES (?, ?)", versioning.items())


def rows(database: sqlite3.Connection, where: str = "true", *values: str) -> Iterator[Any]:
    """Gives each row with its number first, the oldest first."""
    query = f"SELECT number, {COLUMNS} FROM versions WHERE {where} ORDER BY number"
    return database.execute(query, values)
