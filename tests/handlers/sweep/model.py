"""A model of the buckets, the queue and the clock, on which the real sweep runs."""

import hashlib
import io
import json
from bisect import bisect_left, bisect_right
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from itertools import count
from types import SimpleNamespace
from unittest.mock import patch
from urllib.parse import unquote_plus

import botocore.session
from botocore.exceptions import ClientError
from botocore.paginate import Paginator

from handlers.sweep import app
from puzzledrop.operate import sweep_status
from puzzledrop.store import ResultStore, result_key

MINUTE, HOUR, DAY = 60, 3600, 86400
BEGAN = 1000 * DAY
_VARIABLES = {"PUZZLE_BUCKET": "puzzles", "RESULTS_BUCKET": "results", "QUEUE_URL": "queue"}


class Killed(BaseException):
    """Lambda ends the round."""


@dataclass(frozen=True)
class Version:
    id: str
    time: float
    etag: str = '"0"'
    is_delete_marker: bool = False


@dataclass(frozen=True)
class Stored:
    time: float
    metadata: dict
    etag: str = '"0"'


@dataclass
class Aws:
    """A key with no versions, or with None for its result, takes a place in a page unseen.

    That is how S3 comes to give short and empty pages.
    """

    now: float = BEGAN + 100
    began: int = BEGAN
    page_size: int = 1000
    versions: dict = field(default_factory=dict)  # by key, the newest first
    results: dict = field(default_factory=dict)  # by the result's key
    record: bytes | None = None
    queued: list = field(default_factory=list)
    requests: list = field(default_factory=list)
    most_requests: int = 5000  # the round is killed at this one
    ids: count = field(default_factory=count)

    def upload(self, key, time=None, **more):
        version = Version(f"v{next(self.ids)}", time or self.now, **more)
        self.versions.setdefault(key, []).insert(0, version)
        return version.id

    def current(self, key):
        versions = self.versions.get(key)
        return versions[0] if versions and not versions[0].is_delete_marker else None

    def answer(self, key, time=None, version_id=None):
        """Stores a result's metadata as the function would, with another solver's version."""
        metadata = {
            "source-version-id": version_id or self.current(key).id,
            "solver-version": "0.0.1",
            "source-key-sha256": hashlib.sha256(key.encode()).hexdigest(),
        }
        self.results[result_key(key)] = Stored(time or self.now, metadata, f'"{next(self.ids)}"')

    def is_unanswered(self, key):
        upload, result = self.current(key), self.results.get(result_key(key))
        if not upload:
            return False
        return not result or result.metadata.get("source-version-id") != upload.id

    def sweep(self, skew=0):
        """Runs a round, and gives the error that would raise the alarm, if any."""
        self.queued.clear()
        self.requests.clear()
        with (
            patch.object(app, "os", SimpleNamespace(environ=_VARIABLES)),
            patch.object(app, "clients", SimpleNamespace(patient=lambda _: self)),
            patch.object(app, "logger", SimpleNamespace(info=_ignore, warning=_ignore)),
            self._clock_of(app, skew),
        ):
            try:
                app.handler({}, None)
            except (Exception, Killed) as error:
                return error
        return None

    def status(self):
        stack = SimpleNamespace(name="stack", prefix="", deployed_at=None)
        stack.sweep_schedule = "rate(1 hour)"
        stack.results = ResultStore(self, "results")
        with patch.object(sweep_status, "disabled_rule", _ignore), self._clock_of(sweep_status):
            return sweep_status.examine_sweep(stack)

    @contextmanager
    def _clock_of(self, module, skew=0):
        with patch.object(module, "time", SimpleNamespace(time=lambda: self.now + skew)):
            yield

    # The rest is what boto3's clients would offer.

    def get_paginator(self, operation):
        return Paginator(getattr(self, operation), *_pagination_of(operation))

    def list_object_versions(self, Bucket, Prefix, MaxKeys, KeyMarker="", VersionIdMarker=None):
        self._count("LIST")
        size = min(MaxKeys, self.page_size)
        keys = sorted(self.versions)
        start = (bisect_left if VersionIdMarker else bisect_right)(keys, KeyMarker)
        places = [
            (key, place, version)
            for key in keys[start : start + size + 2]
            for place, version in enumerate(self.versions[key] or [None])
            if key != KeyMarker or place > int(VersionIdMarker)
        ]
        page = {"Versions": [], "DeleteMarkers": [], "IsTruncated": len(places) > size}
        for key, place, version in places[:size]:
            if page["IsTruncated"]:
                page |= {"NextKeyMarker": key, "NextVersionIdMarker": str(place)}
            if version:
                entry = _entry(key, version) | {"VersionId": version.id, "IsLatest": not place}
                page["DeleteMarkers" if version.is_delete_marker else "Versions"].append(entry)
        return page

    def list_objects_v2(self, Bucket, Prefix, MaxKeys, StartAfter, ContinuationToken=None):
        self._count("LIST")
        size = min(MaxKeys, self.page_size)
        keys = sorted(self.results)
        start = int(ContinuationToken or bisect_right(keys, StartAfter))
        shown = [key for key in keys[start : start + size] if self.results[key]]
        page = {"Contents": [_entry(key, self.results[key]) for key in shown]}
        if start + size < len(keys):
            page |= {"IsTruncated": True, "NextContinuationToken": str(start + size)}
        return page

    def head_object(self, Bucket, Key):
        self._count("HEAD")
        if not self.results.get(Key):
            raise ClientError({"Error": {"Code": "404"}}, "HeadObject")
        return {"ETag": self.results[Key].etag, "Metadata": self.results[Key].metadata}

    def get_object(self, Bucket, Key):
        if self.record is None:
            raise ClientError({"Error": {"Code": "NoSuchKey"}}, "GetObject")
        metadata = {"puzzledrop-record": "1"}
        return {"Body": io.BytesIO(self.record), "ETag": '"0"', "Metadata": metadata}

    def put_object(self, Body, **_):
        self._count("PUT")
        self.record = Body

    def get_queue_attributes(self, **_):
        return {"Attributes": {"CreatedTimestamp": str(self.began)}}

    def send_message_batch(self, QueueUrl, Entries):
        self._count("SEND")
        for entry in Entries:
            (record,) = json.loads(entry["MessageBody"])["Records"]
            self.queued.append(unquote_plus(record["s3"]["object"]["key"]))
        return {}

    def _count(self, request):
        if len(self.requests) >= self.most_requests:
            raise Killed
        self.requests.append(request)


def _entry(key, stored):
    in_whole_seconds = datetime.fromtimestamp(int(stored.time), UTC)
    return {"Key": key, "ETag": stored.etag, "Size": 9, "LastModified": in_whole_seconds}


@cache
def _pagination_of(operation):
    name = operation.title().replace("_", "")
    session = botocore.session.get_session()
    config = session.get_paginator_model("s3").get_paginator(name)
    return config, session.get_service_model("s3").operation_model(name)


def _ignore(*_, **__):
    pass
