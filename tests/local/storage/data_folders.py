"""The embedded stack on a data folder, and ways to look into that folder."""

import sqlite3
from contextlib import closing, contextmanager

from tests.support.stack import sharing
from tests.support.stack.driver import Driver


@contextmanager
def stack_in(folder, trigger=False):
    with sharing.stack_on_the_same_ports(trigger=trigger, data=folder) as local:
        yield Driver(local)


def sql(folder, statement, *values):
    with closing(sqlite3.connect(folder / "puzzledrop.sqlite")) as database, database:
        return database.execute(statement, values).fetchall()


def all_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def delete_for_good(s3, key):
    listing = s3.list_object_versions(Bucket="puzzles", Prefix=key)
    for version in listing.get("Versions", []) + listing.get("DeleteMarkers", []):
        s3.delete_object(Bucket="puzzles", Key=version["Key"], VersionId=version["VersionId"])
