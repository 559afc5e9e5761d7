"""A bucket's versions by key, with the keys in order, so that a listing reads only its page."""

from bisect import bisect_left
from operator import attrgetter
from typing import Any

from moto.s3.models import FakeKey
from moto.s3.utils import _VersionedKeyStore

_MOST_BOOKMARKS = 10_000


class KeyStore(_VersionedKeyStore):
    """A key's versions stand in the order in which they were made, whatever the clock said.

    Python orders text by code point, which is also the order of its UTF-8 bytes, as on S3.
    """

    def __init__(self) -> None:
        super().__init__()
        self.all_keys: list[str] = []
        self.current_keys: list[str] = []  # those whose newest version is no delete marker
        self._versions_made = 0
        self._bookmarks: dict[tuple[str, str], int] = {}

    def history(self, key: str) -> list[Any]:
        """Gives the key's versions and delete markers, the oldest first."""
        versions: list[Any] = self.getlist(key, [])
        return versions

    def add(self, stored: Any) -> None:
        self._versions_made += 1
        stored.sequence = self._versions_made
        self[stored.name] = stored
        self._index(stored.name)

    def remove(self, key: str, versions: list[Any]) -> None:
        if not versions:
            return
        unwanted = set(versions)
        kept = [stored for stored in self.history(key) if stored not in unwanted]
        if kept:
            dict.__setitem__(self, key, kept)
        else:
            del self[key]
        for stored in unwanted:
            stored.dispose()
        self._index(key)

    def forget(self, key: str) -> None:
        """If the key's versions are added again, they are numbered anew, so no bookmark holds."""
        self.remove(key, self.history(key))
        self._bookmarks.clear()

    def bookmark(self, stored: Any) -> None:
        """Notes where a page ended, as a client may delete that version before it asks for more."""
        self._bookmarks[stored.name, stored.version_id] = stored.sequence
        if len(self._bookmarks) > _MOST_BOOKMARKS:
            del self._bookmarks[next(iter(self._bookmarks))]

    def count_older(self, key: str, version_id: str) -> int:
        """Counts the versions before this one. If it is unknown, a listing must omit none."""
        history = self.history(key)
        if sequence := self._bookmarks.get((key, version_id)):
            return bisect_left(history, sequence, key=attrgetter("sequence"))
        ids = [stored.version_id for stored in history]
        return ids.index(version_id) if version_id in ids else len(history)

    def _index(self, key: str) -> None:
        _set_member(self.all_keys, key, key in self)
        _set_member(self.current_keys, key, isinstance(self.get(key), FakeKey))


def _set_member(ordered: list[str], key: str, is_member: bool) -> None:
    place = bisect_left(ordered, key)
    was_member = ordered[place : place + 1] == [key]
    if is_member and not was_member:
        ordered.insert(place, key)
    elif was_member and not is_member:
        del ordered[place]
