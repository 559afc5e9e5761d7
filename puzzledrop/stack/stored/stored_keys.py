"""What the two buckets' listings say of each key. `stored_results.py` reads the documents."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any

from puzzledrop.console import Console
from puzzledrop.stack.access import Stack, in_order
from puzzledrop.stack.stored import buckets
from puzzledrop.stack.stored.buckets import ListedObject
from puzzledrop.store import ListedUpload, prefix_of_results, result_key


@dataclass(frozen=True, slots=True)
class StoredKey:
    """Its upload may have been deleted, or its result may be yet to come."""

    name: str
    upload: ListedUpload | None = None
    result: ListedObject | None = None

    @property
    def size(self) -> int:
        return (self.upload.source.size or 0) if self.upload else 0

    @property
    def result_size(self) -> int:
        return self.result.size if self.result else 0

    def has_changed_since(self, cutoff: datetime) -> bool:
        """A result counts too, or whoever polls would miss one that comes after its upload."""
        if self.upload and self.upload.uploaded_at >= cutoff:
            return True
        return self.result is not None and self.result.written_at >= cutoff


@dataclass(frozen=True)
class Listing:
    prefix: str
    keys: list[StoredKey]  # by name
    other_objects: list[str]  # in the results bucket, and named as no result is


def list_keys(stack: Stack, prefix: str, console: Console) -> Listing:
    uploads: Iterable[ListedUpload] = console.progress(
        "Listing uploads", buckets.uploads(stack, prefix)
    )
    results: Iterable[ListedObject] = _objects_of_results(stack, prefix)
    listings: list[Iterable[Any]] = [uploads, results]
    uploads, results = in_order(list, listings)  # both at once

    by_result_key = {}
    for upload in uploads:
        if not stack.is_a_try(upload.key):
            by_result_key[result_key(upload.key)] = StoredKey(upload.key, upload)

    other_objects = []
    for stored in results:
        known = by_result_key.get(stored.key)
        name = stored.key.removesuffix(".json")
        if known:
            by_result_key[stored.key] = replace(known, result=stored)
        elif not stored.key.endswith(".json"):
            other_objects.append(stored.key)
        elif name.startswith(prefix):
            by_result_key[stored.key] = StoredKey(name, result=stored)
    return Listing(prefix, sorted(by_result_key.values(), key=lambda key: key.name), other_objects)


def _objects_of_results(stack: Stack, prefix: str) -> Iterator[ListedObject]:
    for stored in buckets.objects(stack, stack.results_bucket, prefix_of_results(prefix)):
        is_folder = stored.key.endswith("/")
        if not is_folder and not stack.is_record(stored.key):
            yield stored


def cutoff_for(stack: Stack, prefix: str, since: datetime) -> datetime:
    """Moves the time back as far as S3's clock may be behind ours, and to a whole second."""
    reply = stack.s3.list_objects_v2(  # by folder, as a submitter may list it
        Bucket=stack.results_bucket, Prefix=prefix, Delimiter="/", MaxKeys=1
    )
    their_now = parsedate_to_datetime(reply["ResponseMetadata"]["HTTPHeaders"]["date"])
    lag = max(datetime.now(UTC) - their_now, timedelta())
    try:
        return (since.astimezone(UTC) - lag).replace(microsecond=0)
    except (OverflowError, ValueError, OSError):  # it is at one end of all time
        return since.replace(tzinfo=UTC)
