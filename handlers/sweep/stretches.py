"""Pairs the two listings a page at a time, within a round's bound on requests."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from puzzledrop.store import (
    DeletedKey,
    ListedUpload,
    Pair,
    ResultListing,
    ResultStore,
    upload_pages,
)


@dataclass(frozen=True)
class Stretch:
    """Some neighbouring keys."""

    pairs: list[Pair]
    deleted: list[DeletedKey]  # those that have no result
    dates: list[datetime]  # of all that took a place in the page
    cursor: str | None  # where to go on after them, or None at the bucket's end


def stretches(
    results: ResultStore, puzzle_bucket: str, prefix: str, cursor: str, most_requests: int
) -> Iterator[Stretch]:
    listing = ResultListing(results, prefix)
    pages = upload_pages(results.s3, puzzle_bucket, prefix, after=cursor)
    for page_count, page in enumerate(pages, 1):
        pairs: list[Pair] = []
        deleted: list[DeletedKey] = []
        entries: list[ListedUpload | DeletedKey] = [*page.uploads, *page.deleted]
        for entry in sorted(entries, key=lambda entry: entry.key):
            while not listing.covers(entry.key):
                if page_count + listing.requests >= most_requests:
                    yield Stretch(pairs, deleted, page.dates, cursor)
                    return
                listing.turn_towards(entry.key)
            result = listing.find(entry.key)
            if isinstance(entry, ListedUpload):
                pairs.append(Pair.of(entry, result))
            elif not result:
                deleted.append(entry)
            cursor = entry.key

        yield Stretch(pairs, deleted, page.dates, page.more_after)
        if page_count + listing.requests >= most_requests:
            return
        cursor = page.more_after or cursor
