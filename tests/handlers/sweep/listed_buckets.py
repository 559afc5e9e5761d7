"""A fake S3 that has only listings and HEAD, so that a test can choose every time and size."""

from bisect import bisect_right
from dataclasses import dataclass, field
from datetime import UTC, datetime
from types import SimpleNamespace

from botocore.exceptions import ClientError

from puzzledrop.store import NO_RESULT, ResultStore, parse_message, result_key, source_of
from solver.judging import Encoded
from solver.results import Solved


@dataclass(frozen=True)
class Version:
    id: str
    time: float
    etag: str = '"0"'
    is_delete_marker: bool = False


@dataclass
class ListedBuckets:
    versions: dict = field(default_factory=dict)  # by key, the newest first
    results: dict = field(default_factory=dict)  # the time and the metadata, by the result's key
    queued: list = field(default_factory=list)
    requests: list = field(default_factory=list)
    began: int = 0

    def upload(self, key, time, **more):
        version = Version(f"v{sum(map(len, self.versions.values()))}", time, **more)
        self.versions.setdefault(key, []).insert(0, version)
        return version.id

    def answer(self, key, time, version_id=None, solver_version=None):
        """Stores a result's metadata as the function would."""
        source = source_of("puzzles", key, version_id or self.versions[key][0].id, "0", 9)
        more = {"solver_version": solver_version} if solver_version else {}
        written = {}
        recorder = SimpleNamespace(put_object=lambda **request: written.update(request))
        document = Solved(source, "treasure_map", "sushi", {}, **more)
        ResultStore(recorder, "results").write(key, Encoded(document, b""), NO_RESULT)
        self.results[result_key(key)] = (time, written["Metadata"])

    def get_paginator(self, operation):
        is_of_results = operation == "list_objects_v2"
        return SimpleNamespace(paginate=self._results if is_of_results else self._pages_of_versions)

    def _pages_of_versions(self, Bucket, Prefix, PaginationConfig, KeyMarker=""):
        keys = sorted(key for key in self.versions if key.startswith(Prefix) and key > KeyMarker)
        entries = [(key, version) for key in keys for version in self.versions[key]]
        size = PaginationConfig["PageSize"]
        for start in range(0, max(len(entries), 1), size):
            self.requests.append("LIST")
            page = {"Versions": [], "IsTruncated": start + size < len(entries)}
            for key, version in entries[start : start + size]:
                page["NextKeyMarker"] = key
                if not version.is_delete_marker:
                    page["Versions"].append(self._entry(key, version))
            yield page

    def _entry(self, key, version):
        return {
            "Key": key,
            "VersionId": version.id,
            "ETag": version.etag,
            "Size": 9,
            "IsLatest": version is self.versions[key][0],
            "LastModified": _in_whole_seconds(version.time),
        }

    def _results(self, Bucket, Prefix, StartAfter, PaginationConfig):
        keys = sorted(key for key in self.results if key.startswith(Prefix))
        rest = keys[bisect_right(keys, StartAfter) :]
        size = PaginationConfig["PageSize"]
        for start in range(0, max(len(rest), 1), size):
            self.requests.append("LIST")
            contents = [
                {"Key": key, "ETag": "0", "LastModified": _in_whole_seconds(self.results[key][0])}
                for key in rest[start : start + size]
            ]
            yield {"Contents": contents, "IsTruncated": start + size < len(rest)}

    def head_object(self, Bucket, Key):
        self.requests.append("HEAD")
        if Key not in self.results:
            raise ClientError({"Error": {"Code": "404"}}, "HeadObject")
        return {"ETag": "0", "Metadata": self.results[Key][1]}

    def get_queue_attributes(self, **_):
        return {"Attributes": {"CreatedTimestamp": str(self.began)}}

    def send_message_batch(self, QueueUrl, Entries):
        for entry in Entries:
            self.queued += [upload.key for upload in parse_message(entry["MessageBody"])]
        return {}


def _in_whole_seconds(time):
    return datetime.fromtimestamp(int(time), UTC)
