"""The pipeline's own small records. They lie in the results bucket, so it needs no database."""

import json
from contextlib import closing
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

from botocore.exceptions import ClientError

from puzzledrop.store.result_store import ResultStore
from puzzledrop.store.s3 import NOT_FOUND, error_code, put_if_unchanged
from solver.results import documents

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Content = TypeVar("Content", bound="DataclassInstance")

RECORDS_FOLDER = ".puzzledrop/"  # no record's key ends in `.json`, so no upload can forge one
_OURS = {"puzzledrop-record": "1"}


class ForeignRecord(Exception):
    def __init__(self, key: str) -> None:
        super().__init__(f"{key} in the results bucket is not puzzledrop's own record. Move it.")


@dataclass(frozen=True)
class PipelineRecord(Generic[Content]):
    """A record as it was read. One that is damaged has no content, and can be replaced."""

    results: ResultStore
    key: str
    content: Content | None
    etag: str | None

    @property
    def is_damaged(self) -> bool:
        return self.etag is not None and self.content is None

    @classmethod
    def read(
        cls, results: ResultStore, prefix: str, name: str, kind: type[Content]
    ) -> "PipelineRecord[Content]":
        key = f"{prefix}{RECORDS_FOLDER}{name}"
        try:
            response = results.s3.get_object(Bucket=results.bucket, Key=key)
        except ClientError as error:
            if error_code(error) in NOT_FOUND:
                return cls(results, key, None, None)
            raise
        with closing(response["Body"]) as body:
            if not response["Metadata"].items() >= _OURS.items():
                raise ForeignRecord(key)
            return cls(results, key, _parse(body.read(), kind), response["ETag"])

    def replace_with(self, content: Content) -> bool:
        """Writes unless someone else has written since it was read, and says whether it wrote."""
        return put_if_unchanged(
            self.results.s3,
            self.etag,
            Bucket=self.results.bucket,
            Key=self.key,
            Body=json.dumps(asdict(content)).encode(),
            ContentType="application/json",
            Metadata=_OURS,
        )


def _parse(body: bytes, kind: type[Content]) -> Content | None:
    """A field that a later release has added is passed over."""
    try:
        return documents.converter().structure(json.loads(body), kind)
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        return None
