"""The folder of `serve --data`: one SQLite file, with a row for each version of each object."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from puzzledrop.errors import CommandError
from puzzledrop.local import moto_objects
from puzzledrop.local.log import warn
from puzzledrop.local.moto_backend import Place
from puzzledrop.local.moto_objects import Version

FORMAT_VERSION = 1
FILE_NAME = "puzzledrop.sqlite"
_SETTINGS = """
PRAGMA locking_mode = EXCLUSIVE;  -- the lock ends with the process, however that ends
PRAGMA journal_mode = TRUNCATE;
PRAGMA synchronous = FULL;
PRAGMA fullfsync = ON;
PRAGMA secure_delete = ON;  -- what is deleted may be personal data
BEGIN EXCLUSIVE; COMMIT;
"""
_TABLES = f"""
BEGIN;
CREATE TABLE versions (  -- in the order of their uploads. A delete marker has no ETag
    bucket TEXT, key TEXT, version_id TEXT, modified TEXT, etag TEXT, headers TEXT, body BLOB
);
CREATE INDEX by_key ON versions (bucket, key, version_id, modified);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_OF_KEY = "FROM versions WHERE bucket = ? AND key = ?"


@dataclass(frozen=True)
class DataFolder:
    database: sqlite3.Connection

    def load(self) -> None:
        """Puts all that the folder holds into moto."""
        for bucket, key in self.database.execute("SELECT DISTINCT bucket, key FROM versions"):
            self._load(bucket, key)

    def save(self, changed: set[Place]) -> bool:
        """Writes these keys as they now are. If it cannot, it puts them back as they were."""
        try:
            with self.database:
                for place in changed:
                    self._save(place.bucket, place.key)
        except sqlite3.Error as error:
            warn(f"A write was refused, as the data folder cannot take it: {error}.")
            for place in changed:
                self._load(place.bucket, place.key)
            return False
        return True

    def _load(self, bucket: str, key: str) -> None:
        moto_objects.restore(bucket, key, self._stored_versions(bucket, key))

    def _stored_versions(self, bucket: str, key: str) -> Iterator[Version]:
        query = f"SELECT version_id, modified, etag, headers, body {_OF_KEY} ORDER BY rowid"
        rows = self.database.execute(query, (bucket, key))
        for version_id, modified, etag, headers, body in rows:
            yield Version(version_id, modified, etag, json.loads(headers), partial(bytes, body))

    def _save(self, bucket: str, key: str) -> None:
        # Without versioning every id is "null", so it takes the time too to tell versions apart.
        stored = set(self.database.execute(f"SELECT version_id, modified {_OF_KEY}", (bucket, key)))
        current = {(each.id, each.modified): each for each in moto_objects.versions(bucket, key)}
        for version_id, modified in stored - current.keys():
            self._delete(bucket, key, version_id, modified)
        for identity, version in current.items():
            if identity not in stored:
                self._insert(bucket, key, version)

    def _delete(self, bucket: str, key: str, version_id: str, modified: str) -> None:
        query = f"DELETE {_OF_KEY} AND version_id = ? AND modified = ?"
        self.database.execute(query, (bucket, key, version_id, modified))

    def _insert(self, bucket: str, key: str, version: Version) -> None:
        headers = json.dumps(version.headers)
        row = (bucket, key, version.id, version.modified, version.etag, headers, version.read())
        self.database.execute("INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?)", row)


@contextmanager
def opened(folder: Path) -> Iterator[DataFolder]:
    """Makes the folder if it is new, and keeps other processes out of it meanwhile."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        database = sqlite3.connect(folder / FILE_NAME, timeout=0, check_same_thread=False)
        with closing(database):
            _prepare(database, folder)
            yield DataFolder(database)
    except sqlite3.Error as error:
        is_taken = error.sqlite_errorname == "SQLITE_BUSY"
        cause = "another `puzzledrop serve` is using it" if is_taken else error
        raise CommandError(f"Cannot use the data folder {folder}: {cause}.") from error


def _prepare(database: sqlite3.Connection, folder: Path) -> None:
    database.executescript(_SETTINGS)
    (format_version,) = database.execute("PRAGMA user_version").fetchone()
    if format_version > FORMAT_VERSION:
        raise CommandError(f"A newer puzzledrop made {folder}. Upgrade this one.")
    if format_version == 0:
        database.executescript(_TABLES)
