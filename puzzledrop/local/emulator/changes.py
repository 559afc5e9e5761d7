"""Notes what a request does to objects, so that it can be saved. Callers hold `MOTO_LOCK`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from puzzledrop.local.emulator.versions import Version


@dataclass(frozen=True)
class Changes:
    added: list[Version] = field(default_factory=list)
    removed: list[Version] = field(default_factory=list)
    looked_up: list[Version] = field(default_factory=list)  # their properties may have changed
    places: set[tuple[str, str]] = field(default_factory=set)  # each bucket and key written to


_recordings: list[Changes] = []


@contextmanager
def recording_changes() -> Iterator[Changes]:
    """Notes all that happens to objects meanwhile."""
    _recordings.append(Changes())
    try:
        yield _recordings[-1]
    finally:
        _recordings.pop()


def note_change(bucket: str, key: str, added: list[Any], removed: list[Any]) -> None:
    for changes in _recordings:
        changes.places.add((bucket, key))
        changes.added.extend(Version(bucket, stored) for stored in added)
        for stored in removed:
            version = Version(bucket, stored)
            if version in changes.added:  # one request made a delete marker, and deleted it
                changes.added.remove(version)
            else:
                changes.removed.append(version)


def note_look_up(bucket: str, stored: Any) -> None:
    if _recordings:
        _recordings[-1].looked_up.append(Version(bucket, stored))
