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
        for place in self.database.execute("SELECT DISTINCT bucket, key FROM versions"):
            self._load(place)

    def save(self, changed: set[tuple[str, str]]) -> bool:
        """Writes these keys as they now are. If it cannot, it puts them back as they were."""
        try:
            with self.database:
                for place in changed:
                    self._save(place)
        except sqlite3.Error as error:
            warn(f"A write was refused, as the data folder cannot take it: {error}.")
            for place in changed:
                self._load(place)
            return False
        return True

    def _load(self, place: tuple[str, str]) -> None:
        query = f"SELECT version_id, modified, etag, headers, body {_OF_KEY} ORDER BY rowid"
        versions = (
            Version(version_id, modified, etag, json.loads(headers), partial(bytes, body))
            for version_id, modified, etag, headers, body in self.database.execute(query, place)
        )
        moto_objects.restore(*place, versions)

    def _save(self, place: tuple[str, str]) -> None:
        run = self.database.execute
        stored = set(run(f"SELECT version_id, modified {_OF_KEY}", place))
        current = {(each.id, each.modified): each for each in moto_objects.versions(*place)}
        for gone in stored - current.keys():
            run(f"DELETE {_OF_KEY} AND version_id = ? AND modified = ?", place + gone)
        for new, version in current.items():
            if new not in stored:
                row = (*place, *new, version.etag, json.dumps(version.headers), version.read())
                run("INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?)", row)


@contextmanager
def opened(folder: Path) -> Iterator[DataFolder]:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(folder / FILE_NAME, 0, check_same_thread=False)) as database:
            database.executescript(_SETTINGS)
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise CommandError(f"A newer puzzledrop made {folder}. Upgrade this one.")
            if not version:
                database.executescript(_TABLES)
            yield DataFolder(database)
    except sqlite3.Error as error:
        is_taken = error.sqlite_errorname == "SQLITE_BUSY"
        cause = "another `puzzledrop serve` is using it" if is_taken else error
        raise CommandError(f"Cannot use the data folder {folder}: {cause}.") from error
