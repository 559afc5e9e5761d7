"""Keeps moto's objects in a folder: their records in one SQLite file, and each body in a file.

A body is on disk before its record is committed, and is deleted after its record is. So a kill can
leave only a body without a record. Callers hold `MOTO_LOCK`.

The SQLite file may also be an older one, from a backup. So a body without a record is set aside and
not deleted, and no body's number is ever used again.
"""

import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from puzzledrop.errors import CommandError
from puzzledrop.local.emulator import Changes, DirectBucket, Version, versioning_by_bucket
from puzzledrop.local.storage import bodies, rebuilding, reserve, sqlite_file
from puzzledrop.local.storage.bodies import Bodies
from puzzledrop.local.storage.reserve import Reserve
from puzzledrop.stack import local_stack
from puzzledrop.text import counted

_LOCK_NAME = "puzzledrop.lock"
_CANNOT_WRITE = (sqlite3.Error, OSError)


@dataclass(frozen=True)
class Holdings:
    uploads: int
    results: int
    size: int  # of all bodies, with those of replaced versions


class DataFolder:
    def __init__(
        self, path: Path, database: sqlite3.Connection, stored: Bodies, warn: Callable[[str], None]
    ) -> None:
        self.upgraded_at = sqlite_file.upgraded_at(database)
        self._database = database
        self._bodies = stored
        self._warn = warn
        self._reserve = Reserve(path / reserve.FILE_NAME, path / sqlite_file.FILE_NAME)
        self._last_number = 0
        self._buckets: dict[str, str | None] | None = None  # as last saved, once it is loaded
        self._damaged: dict[tuple[str, str], list[int]] = {}  # numbers, by bucket and key
        self._smallest_refused_result: int | None = None
        self._is_refusing = False

    def load(self) -> Holdings:
        """Tells moto of all that the folder holds, and reads no body."""
        self._load_buckets()
        sizes = self._bodies.sizes()
        numbers = set()
        newest: dict[tuple[str, str], int] = {}
        for number, *row in sqlite_file.rows(self._database):
            numbers.add(number)
            newest[row[0], row[1]] = number
            try:
                self._load(number, row, sizes.get(number, 0))
            except ValueError as error:
                self._leave_out(number, row, str(error))
        for (bucket, key), damaged in self._damaged.items():
            has_sound_versions = len(damaged) < len(self._rows_of(bucket, key))
            if newest[bucket, key] in damaged and has_sound_versions:
                DirectBucket(bucket).forget(key)  # or an older one would pass for the current one
        self._set_aside(sizes.keys() - numbers)
        self._last_number = max([*numbers, *sizes, time.time_ns() // 1000])
        self._buckets = versioning_by_bucket()
        self._reserve.fill_what_fits()
        size = sum(sizes.get(number, 0) for number in numbers)
        return Holdings(_count("PuzzleBucket"), _count("ResultsBucket"), size)

    def save(self, changes: Changes) -> bool:
        """Writes the changes. If it cannot, it takes them back from moto."""
        if self._buckets is None:  # the template's buckets are being made
            return True
        try:
            if any(not version.is_marker for version in changes.added):
                self._reserve.fill()
                self._write(changes)
                self._is_refusing = False
            elif changes.places or changes.looked_up or versioning_by_bucket() != self._buckets:
                self._write_with_the_reserve(changes)
        except _CANNOT_WRITE as error:
            self._refuse(changes, error)
            return False
        return True

    def has_room_again(self) -> bool:
        """Says, once, that a result which was refused would now fit."""
        size = self._smallest_refused_result
        if size is None or not self._reserve.leaves_room_for(size):
            return False
        self._smallest_refused_result = None
        return True

    def _load_buckets(self) -> None:
        for name, versioning in sqlite_file.buckets(self._database).items():
            try:
                DirectBucket(name).create()
            except ValueError as error:
                self._warn(f"The record of the bucket {name} is damaged and left out: {error}.")
                continue
            if versioning:  # or else the template's holds
                DirectBucket(name).set_versioning(versioning)

    def _load(self, number: int, row: list[Any], size_on_disk: int) -> None:
        stored = sqlite_file.version_in(row)
        if size_on_disk != stored.size:
            raise ValueError(f"its body has {size_on_disk:,} of its {stored.size:,} bytes")
        version = DirectBucket(stored.bucket).restore(stored)
        version.move_to_disk(number, self._bodies.path(number))

    def _leave_out(self, number: int, row: list[Any], cause: str) -> None:
        bucket, key = row[:2]
        self._damaged.setdefault((bucket, key), []).append(number)
        name = f"{bucket}/{key}" if key else "an unknown key"
        self._warn(f"Record {number}, of {name}, is damaged and left out: {cause}.")

    def _rows_of(self, bucket: str, key: str) -> list[Any]:
        return list(sqlite_file.rows(self._database, "bucket = ? AND key = ?", bucket, key))

    def _set_aside(self, unlisted: set[int]) -> None:
        if unlisted:
            folder = self._bodies.set_aside(unlisted)
            self._warn(
                f"No record names {counted(len(unlisted), 'body', 'bodies')}, now in {folder}. "
                "A crash during a write, or an older SQLite file, leaves such bodies. "
                "Delete that folder if you miss nothing."
            )

    def _write_with_the_reserve(self, changes: Changes) -> None:
        try:
            self._write(changes)
        except _CANNOT_WRITE:
            self._reserve.release()
            try:
                self._write(changes)
            finally:
                self._reserve.fill_what_fits()

    def _write(self, changes: Changes) -> None:
        added = dict(enumerate(changes.added, start=self._last_number + 1))
        self._last_number += len(added)
        removed = [version.number for version in changes.removed]
        for place in changes.places:
            removed.extend(self._damaged.get(place, ()))

        try:
            self._write_bodies(added)
            self._commit(added, removed, changes.looked_up)
        except _CANNOT_WRITE:
            self._delete_bodies(added)
            raise

        self._buckets = versioning_by_bucket()
        self._delete_bodies(removed)
        for number, version in added.items():
            version.move_to_disk(number, self._bodies.path(number))
        for place in changes.places:
            self._damaged.pop(place, None)

    def _write_bodies(self, added: dict[int, Version]) -> None:
        with_bodies = {number: version for number, version in added.items() if version.size}
        for number, version in with_bodies.items():
            self._bodies.write(number, version.read())
        if with_bodies:
            self._bodies.sync()

    def _delete_bodies(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            self._bodies.delete(number)

    def _commit(
        self, added: dict[int, Version], removed: list[int], looked_up: list[Version]
    ) -> None:
        with self._database:
            sqlite_file.keep_buckets(self._database, versioning_by_bucket())
            for number in removed:
                self._database.execute("DELETE FROM versions WHERE number = ?", (number,))
            for number, version in added.items():
                row = sqlite_file.row_of(version.as_stored())
                self._database.execute(sqlite_file.INSERT, (number, *row))
            for version in looked_up:
                properties = sqlite_file.row_of(version.as_stored())[-1]
                update = "UPDATE versions SET properties = ? WHERE number = ? AND properties != ?"
                self._database.execute(update, (properties, version.number, properties))

    def _refuse(self, changes: Changes, error: Exception) -> None:
        if not self._is_refusing:
            cause = getattr(error, "strerror", None) or error
            self._warn(f"A write was refused, as the data folder cannot take it: {cause}.")
        self._is_refusing = True
        for version in changes.added:
            if version.bucket == local_stack.LOCAL_NAMES["ResultsBucket"]:
                smallest = self._smallest_refused_result or version.size
                self._smallest_refused_result = min(smallest, version.size)
        self._take_back_buckets(self._buckets or {})
        looked_up = {(version.bucket, version.key) for version in changes.looked_up}
        for bucket, key in changes.places | looked_up:
            self._load_again(bucket, key)

    def _take_back_buckets(self, saved: dict[str, str | None]) -> None:
        for name in versioning_by_bucket().keys() - saved.keys():
            DirectBucket(name).delete()
        for name, versioning in saved.items():
            DirectBucket(name).create()
            DirectBucket(name).set_versioning(versioning)

    def _load_again(self, bucket: str, key: str) -> None:
        DirectBucket(bucket).forget(key)
        damaged = self._damaged.get((bucket, key), ())
        rows = self._rows_of(bucket, key)
        if rows and rows[-1][0] in damaged:
            return
        for number, *row in rows:
            if number not in damaged:
                version = DirectBucket(bucket).restore(sqlite_file.version_in(row))
                version.move_to_disk(number, self._bodies.path(number))


def _count(logical_id: str) -> int:
    return len(DirectBucket(local_stack.LOCAL_NAMES[logical_id]).current_versions())


@contextmanager
def open_data_folder(
    path: Path, warn: Callable[[str], None], is_durable: bool = True
) -> Iterator[DataFolder]:
    """Makes the folder if it is new, and keeps other processes out of it meanwhile."""
    path = path.absolute()
    with ExitStack() as exits:
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            _lock(exits, path / _LOCK_NAME)
            stored = Bodies(path / bodies.FOLDER_NAME, is_durable)
            stored.folder.mkdir(mode=0o700, exist_ok=True)
            database = _database(exits, path / sqlite_file.FILE_NAME, stored, warn)
            _keep_private(stored.folder, *path.glob(f"{sqlite_file.FILE_NAME}*"))
            if not is_durable:
                database.execute("PRAGMA synchronous = OFF")
            folder = DataFolder(path, database, stored, warn)
        except (sqlite3.Error, OSError) as error:
            raise CommandError(f"Cannot use the data folder {path}: {_cause(error)}.") from error
        yield folder


def _keep_private(*paths: Path) -> None:
    """The folder around them may be open to others, as a restored backup is."""
    for path in paths:
        with suppress(OSError):  # some file systems have no permissions
            path.chmod(path.stat().st_mode & 0o700)


def _cause(error: Exception) -> str:
    if getattr(error, "sqlite_errorname", None) == "SQLITE_BUSY":
        return "another `puzzledrop serve` is using it"
    return str(getattr(error, "strerror", None) or error)


def _lock(exits: ExitStack, path: Path) -> None:
    """SQLite's lock works on every system, and ends with the process, however that ends."""
    lock = exits.enter_context(closing(sqlite3.connect(path, timeout=0)))
    lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;")


def _database(
    exits: ExitStack, path: Path, stored: Bodies, warn: Callable[[str], None]
) -> sqlite3.Connection:
    """Opens the records, in today's format."""
    is_new = not path.exists() or path.stat().st_size == 0
    if is_new and stored.sizes():
        advice = "Put the whole folder back from a backup, or use another one."
        raise CommandError(f"{path} is missing or empty, though its bodies are there. {advice}")
    database = exits.enter_context(closing(sqlite_file.connect(path)))
    format_version = sqlite_file.format_of(database)
    if format_version > sqlite_file.FORMAT_VERSION:
        raise CommandError(f"A newer puzzledrop made {path.parent}. Upgrade this one.")
    if format_version == sqlite_file.FORMAT_VERSION and sqlite_file.is_sound(database):
        return database
    rebuilding.rebuild(database, path, stored, warn)
    return exits.enter_context(closing(sqlite_file.connect(path)))
