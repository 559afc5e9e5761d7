"""Answers S3's three listing calls. Each finds its start by bisection, and reads only its page."""

import base64
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any
from urllib.parse import quote

from moto.s3.exceptions import InvalidContinuationToken
from moto.s3.models import OWNER, FakeDeleteMarker, FakeKey
from moto.s3.responses import S3Response

from puzzledrop.local.emulator.key_store import KeyStore
from puzzledrop.local.emulator.s3.replies import Reply, bad_request, xml_reply

_LARGEST_PAGE = 1000
_OWNER = {"ID": OWNER, "DisplayName": "webfile"}


@dataclass(frozen=True)
class _Entry:
    name: str
    stored: Any = None  # a common prefix has no version


@dataclass(frozen=True)
class _Page:
    entries: list[_Entry]
    is_truncated: bool

    def of_kind(self, kind: type) -> list[Any]:
        return [entry.stored for entry in self.entries if isinstance(entry.stored, kind)]


class _Listing:
    """What the three calls have in common."""

    def __init__(self, response: S3Response) -> None:
        query = response._get_querystring(response.request, response.uri)
        self.query: dict[str, str] = {name: values[0] for name, values in query.items()}
        self.bucket = response.backend.get_bucket(response.bucket_name)
        self.store: KeyStore = self.bucket.keys  # type: ignore[assignment]
        self.prefix = self.query.get("prefix", "")
        self.delimiter = self.query.get("delimiter", "")
        self.encoding = self.query.get("encoding-type")
        if self.encoding not in (None, "url"):
            raise bad_request("InvalidArgument", "encoding-type must be url.")
        max_keys = self.query.get("max-keys", str(_LARGEST_PAGE))
        if not max_keys.isdecimal() or int(max_keys) >= 2**31:
            raise bad_request("InvalidArgument", "max-keys must be from 0 to 2147483647.")
        self.max_keys = int(max_keys)

    def objects(self, after: str) -> Iterator[_Entry]:
        for name, is_key in self._names(self.store.current_keys, after):
            yield _Entry(name, self.store[name] if is_key else None)

    def versions(self, after: str, after_version: str) -> Iterator[_Entry]:
        if after_version and after.startswith(self.prefix) and not self._common_prefix(after):
            history = self.store.history(after)
            for place in reversed(range(self.store.count_older(after, after_version))):
                yield _Entry(after, history[place])
        for name, is_key in self._names(self.store.all_keys, after):
            for stored in reversed(self.store.history(name) if is_key else [None]):
                yield _Entry(name, stored)

    def first_page(self, entries: Iterable[_Entry]) -> _Page:
        size = min(self.max_keys, _LARGEST_PAGE)
        found = list(islice(entries, size + 1))
        return _Page(found[:size], is_truncated=0 < size < len(found))

    def encoded(self, name: str | None) -> str | None:
        return quote(name) if name and self.encoding else name

    def common_fields(self, page: _Page) -> dict[str, Any]:
        prefixes = [entry.name for entry in page.entries if entry.stored is None]
        return {
            "Name": self.bucket.name,
            "Prefix": self.encoded(self.prefix),
            "Delimiter": self.encoded(self.delimiter or None),
            "MaxKeys": self.max_keys,
            "EncodingType": self.encoding,
            "IsTruncated": page.is_truncated,
            "CommonPrefixes": [{"Prefix": self.encoded(name)} for name in prefixes],
        }

    def item(self, stored: Any, with_owner: bool = True) -> dict[str, Any]:
        fields = {"Key": self.encoded(stored.name), "LastModified": stored.last_modified_ISO8601}
        if isinstance(stored, FakeKey):
            fields["ETag"] = stored.etag
            fields["ChecksumAlgorithm"] = stored.checksum_algorithm
            fields["ChecksumType"] = stored.checksum_type
            fields["Size"] = stored.size
            fields["StorageClass"] = stored.storage_class
        return fields | {"Owner": _OWNER if with_owner else None}

    def version_item(self, stored: Any) -> dict[str, Any]:
        is_latest = stored is self.store[stored.name]
        return self.item(stored) | {"VersionId": stored.version_id, "IsLatest": is_latest}

    def _names(self, keys: list[str], after: str) -> Iterator[tuple[str, bool]]:
        """Gives each key or common prefix that comes after `after`, and whether it is a key."""
        place = max(bisect_left(keys, self.prefix), bisect_right(keys, after))
        while place < len(keys) and keys[place].startswith(self.prefix):
            common_prefix = self._common_prefix(keys[place])
            if common_prefix:
                if common_prefix > after:
                    yield common_prefix, False
                place = _end_of(common_prefix, keys)
            else:
                yield keys[place], True
                place += 1

    def _common_prefix(self, key: str) -> str | None:
        found = key.find(self.delimiter, len(self.prefix)) if self.delimiter else -1
        return key[: found + len(self.delimiter)] if found >= 0 else None


def _end_of(prefix: str, keys: list[str]) -> int:
    return bisect_right(keys, prefix, key=lambda key: key[: len(prefix)])


def list_objects(response: S3Response) -> Reply:
    listing = _Listing(response)
    marker = listing.query.get("marker", "")
    page = listing.first_page(listing.objects(marker))
    fields = listing.common_fields(page)
    fields["Prefix"] = listing.prefix  # in this call, boto3 does not decode it
    fields["Marker"] = listing.encoded(marker)
    if page.is_truncated:
        fields["NextMarker"] = listing.encoded(page.entries[-1].name)
    fields["Contents"] = [listing.item(stored) for stored in page.of_kind(FakeKey)]
    return xml_reply("ListBucketResult", fields)


def list_objects_v2(response: S3Response) -> Reply:
    listing = _Listing(response)
    token = listing.query.get("continuation-token")
    start_after = listing.query.get("start-after")
    after = (start_after or "") if token is None else _name_in(token)
    page = listing.first_page(listing.objects(after))
    fields = listing.common_fields(page)
    fields["KeyCount"] = len(page.entries)
    fields["StartAfter"] = listing.encoded(start_after or None)
    fields["ContinuationToken"] = token
    if page.is_truncated:
        fields["NextContinuationToken"] = base64.b64encode(page.entries[-1].name.encode()).decode()
    with_owner = listing.query.get("fetch-owner", "").lower() == "true"
    fields["Contents"] = [listing.item(stored, with_owner) for stored in page.of_kind(FakeKey)]
    return xml_reply("ListBucketResult", fields)


def _name_in(token: str) -> str:
    try:
        name = base64.b64decode(token, validate=True).decode()
    except ValueError as error:
        raise InvalidContinuationToken from error
    if not name:
        raise InvalidContinuationToken
    return name


def list_object_versions(response: S3Response) -> Reply:
    listing = _Listing(response)
    key_marker = listing.query.get("key-marker", "")
    version_marker = listing.query.get("version-id-marker", "")
    if version_marker and not key_marker:
        raise bad_request("InvalidArgument", "A version-id-marker needs a key-marker.")
    page = listing.first_page(listing.versions(key_marker, version_marker))
    fields = listing.common_fields(page)
    fields["KeyMarker"] = listing.encoded(key_marker)
    fields["VersionIdMarker"] = version_marker
    if page.is_truncated:
        last = page.entries[-1]
        fields["NextKeyMarker"] = listing.encoded(last.name)
        if last.stored:
            fields["NextVersionIdMarker"] = last.stored.version_id
            listing.store.bookmark(last.stored)
    fields["Version"] = list(map(listing.version_item, page.of_kind(FakeKey)))
    fields["DeleteMarker"] = list(map(listing.version_item, page.of_kind(FakeDeleteMarker)))
    return xml_reply("ListVersionsResult", fields)
