"""Lists the two buckets, with one page of each in memory however large they are.

A page may be short or empty and still not be the last. Only its token leads on.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from puzzledrop.store.freshness import source_of
from puzzledrop.store.markers import is_marker
from puzzledrop.store.result_store import ResultStore, prefix_of_results, result_key
from solver.results import Source

if TYPE_CHECKING:
    from types_boto3_s3 import S3Client

PAGE_SIZE = 1000


@dataclass(frozen=True, slots=True)
class ListedUpload:
    """A key's current upload."""

    source: Source
    uploaded_at: datetime  # in whole seconds. For a multipart upload, it is when that began
    is_archived: bool = False
    is_multipart: bool = False
    is_only_version: bool = False  # if not, it may have replaced another

    @property
    def key(self) -> str:
        return self.source.name


@dataclass(frozen=True, slots=True)
class DeletedKey:
    """A key behind a delete marker. Its upload comes back if that is removed."""

    key: str
    deleted_at: datetime


@dataclass(frozen=True)
class UploadPage:
    uploads: list[ListedUpload]
    deleted: list[DeletedKey]
    dates: list[datetime]  # of all its versions and delete markers
    more_after: str | None  # the last key that the page covers, unless it is the last page


def upload_pages(s3: "S3Client", bucket: str, prefix: str, after: str = "") -> Iterator[UploadPage]:
    request: dict[str, Any] = {"Bucket": bucket, "Prefix": prefix}
    if after:
        request["KeyMarker"] = after
    paginator = s3.get_paginator("list_object_versions")
    for page in paginator.paginate(**request, PaginationConfig={"PageSize": PAGE_SIZE}):
        more_after = page["NextKeyMarker"] if page.get("IsTruncated") else None
        markers = page.get("DeleteMarkers", [])
        deleted = [DeletedKey(m["Key"], m["LastModified"]) for m in markers if m["IsLatest"]]
        dates = [item["LastModified"] for item in [*page.get("Versions", []), *markers]]
        yield UploadPage(current_uploads(bucket, page), deleted, dates, more_after)


def list_uploads(s3: "S3Client", bucket: str, prefix: str) -> Iterator[ListedUpload]:
    """Lists the current uploads in the order of their keys, without markers."""
    for page in upload_pages(s3, bucket, prefix):
        yield from page.uploads


def upload_at(s3: "S3Client", bucket: str, key: str) -> ListedUpload | None:
    """Finds one key's upload by a listing, which needs no right to read it."""
    page = first_version_page(s3, bucket, key)
    return next((upload for upload in current_uploads(bucket, page) if upload.key == key), None)


def first_version_page(s3: "S3Client", bucket: str, key: str) -> Any:
    """Gives a page with the key's newest version or delete marker, if it has one."""
    paginator = s3.get_paginator("list_object_versions")
    for page in paginator.paginate(Bucket=bucket, Prefix=key, PaginationConfig={"PageSize": 1}):
        if page.get("Versions") or page.get("DeleteMarkers"):
            return page
    return {}


def current_uploads(bucket: str, page: Any) -> list[ListedUpload]:
    versions = page.get("Versions", [])
    replaced = {item["Key"] for item in versions if not item["IsLatest"]}
    if page.get("IsTruncated"):
        replaced.add(page.get("NextKeyMarker"))  # its older versions would be on the next page

    found = []
    for item in versions:
        key = item["Key"]
        if is_marker(key, item["Size"]) or not item["IsLatest"]:
            continue
        source = source_of(
            bucket, key, item["VersionId"], item["ETag"], item["Size"], item["LastModified"]
        )
        upload = ListedUpload(
            source,
            uploaded_at=item["LastModified"],
            is_archived=item.get("StorageClass") in ("GLACIER", "DEEP_ARCHIVE"),
            is_multipart="-" in item["ETag"],
            is_only_version=bool(source.version_id) and key not in replaced,
        )
        found.append(upload)
    return found


@dataclass(frozen=True, slots=True)
class ListedResult:
    """The object at a result's key, which need not be a result."""

    written_at: datetime
    etag: str


class ResultListing:
    """Looks results up in one page of the listing, and turns to another page when it must.

    The two listings cannot be merged in one order: `a` sorts before `a-b`, but `a-b.json` before
    `a.json`, and a long key's result is named by a hash. They are nearly in one order, though, so
    uploads that are asked for in their own order cost about one request for each thousand.
    """

    def __init__(self, results: ResultStore, prefix: str) -> None:
        self.requests = 0
        self._results = results
        self._prefix = prefix_of_results(prefix)
        self._pages: Iterator[Any] = iter(())
        self._page: dict[str, ListedResult] = {}
        self._after: str | None = None  # the page covers the keys after this one...
        self._last: str | None = None  # ...up to this one or, with None, all the rest

    def find(self, upload_key: str) -> ListedResult | None:
        while not self.covers(upload_key):
            self.turn_towards(upload_key)
        return self._page.get(result_key(upload_key))

    def written_at(self, upload_key: str) -> datetime | None:
        found = self.find(upload_key)
        return found.written_at if found else None

    def covers(self, upload_key: str) -> bool:
        """Says whether `find` can answer without a request."""
        key = result_key(upload_key)
        if self._after is None or key <= self._after:
            return False
        return self._last is None or key <= self._last

    def turn_towards(self, upload_key: str) -> None:
        """Makes one request: for the next page, or for one that starts just before the key."""
        key = result_key(upload_key)
        just_before = key[:-1]
        is_behind = self._after is None or key <= self._after
        is_far_ahead = bool(self._page) and just_before > (self._last or "")
        if is_behind or is_far_ahead:
            self._start_after(just_before)
        else:
            self._after = self._last

        page = next(self._pages)
        self.requests += 1
        self._page = {
            item["Key"]: ListedResult(item["LastModified"], item["ETag"])
            for item in page.get("Contents", [])
        }
        self._last = max(self._page, default=self._after) if page.get("IsTruncated") else None

    def _start_after(self, key: str) -> None:
        pages = self._results.s3.get_paginator("list_objects_v2").paginate(
            Bucket=self._results.bucket,
            Prefix=self._prefix,
            StartAfter=key,
            PaginationConfig={"PageSize": PAGE_SIZE},
        )
        self._pages = iter(pages)
        self._after = key
