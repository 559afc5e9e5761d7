"""Writes a new SQLite file for a data folder that is in format 1, or whose file is damaged.

The old file is only read, and one rename puts the new one in its place. So after a kill at any
point the folder has one of the two, whole.
"""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from puzzledrop.local.storage import sqlite_file
from puzzledrop.local.storage.bodies import Bodies, sync_names

_FORMAT_1_COLUMNS = "bucket, key, version_id, modified, etag, headers, body"


def rebuild(
    old: sqlite3.Connection, path: Path, bodies: Bodies, warn: Callable[[str], None]
) -> None:
    """Closes `old`, which is the connection to the file at `path`."""
    is_upgrade = sqlite_file.format_of(old) == 1
    draft = path.with_name(f"{path.name}.new")
    _remove(draft)
    if is_upgrade:
        bodies.keep_only(())  # those of an upgrade that was killed
    try:
        with closing(sqlite_file.connect(draft)) as new, new:
            _copy(old, new, bodies, is_upgrade)
        bodies.sync()
        if not sqlite_file.is_sound(old):
            _keep_a_copy(path, warn)
    except (sqlite3.Error, OSError):
        _remove(draft)
        if is_upgrade:
            bodies.keep_only(())
        raise
    old.close()
    draft.replace(path)
    sync_names(path.parent)
    _remove(draft)


def _remove(draft: Path) -> None:
    draft.with_name(f"{draft.name}-journal").unlink(missing_ok=True)
    draft.unlink(missing_ok=True)


def _keep_a_copy(path: Path, warn: Callable[[str], None]) -> None:
    copy = shutil.copyfile(path, path.with_name(f"{path.name}.damaged"))
    warn(f"{path} was damaged, and is rebuilt from what could be read. The old file is {copy}.")


def _copy(
    old: sqlite3.Connection, new: sqlite3.Connection, bodies: Bodies, is_upgrade: bool
) -> None:
    columns = _FORMAT_1_COLUMNS if is_upgrade else sqlite_file.COLUMNS
    for number, (bucket, key) in _places(old, bodies).items():
        row = _row(old, columns, number)
        if row is None:
            row = (bucket, key, *[None] * 6)  # so that the loss is named, and the body stays
        elif is_upgrade:
            row = _upgraded(row, number, bodies)
        new.execute(sqlite_file.INSERT, (number, *row))
    sqlite_file.keep_buckets(new, sqlite_file.buckets(old))
    new.execute("INSERT INTO upgrade VALUES (?)", (_upgraded_at(old).isoformat(),))


def _places(old: sqlite3.Connection, bodies: Bodies) -> dict[int, tuple[Any, Any]]:
    """Gives each record's bucket and key. What the table has lost, its index may still have."""
    places: dict[int, tuple[Any, Any]] = dict.fromkeys(bodies.sizes(), (None, None))
    for source in (
        "INDEXED BY by_key ORDER BY bucket, key",
        "INDEXED BY by_key ORDER BY bucket DESC, key DESC",
        "NOT INDEXED ORDER BY rowid",
        "NOT INDEXED ORDER BY rowid DESC",
    ):
        with suppress(sqlite3.DatabaseError):
            query = f"SELECT rowid, bucket, key FROM versions {source}"
            for number, bucket, key in old.execute(query):
                places[number] = (bucket, key)
    return places


def _row(old: sqlite3.Connection, columns: str, number: int) -> Any:
    try:
        return old.execute(f"SELECT {columns} FROM versions WHERE rowid = ?", (number,)).fetchone()
    except sqlite3.DatabaseError as error:
        if not error.sqlite_errorname.startswith("SQLITE_CORRUPT"):
            raise
        return None


def _upgraded(row: tuple[Any, ...], number: int, bodies: Bodies) -> tuple[Any, ...]:
    *kept, body = row
    if not isinstance(body, bytes):
        return (*kept, None, None)
    if body:
        bodies.write(number, body)
    return (*kept, len(body), "{}")


def _upgraded_at(old: sqlite3.Connection) -> datetime:
    try:
        return sqlite_file.upgraded_at(old)
    except sqlite3.DatabaseError:  # format 1 has no such table
        return datetime.now(UTC).replace(tzinfo=None)
