"""The pipeline's own small records. They lie in the results bucket, so it needs no database."""

import json
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from botocore.exceptions import ClientError

from puzzledrop.store.result_store import ResultStore
from puzzledrop.store.s3 import NOT_FOUND, error_code, put_if_unchanged

RECORDS_FOLDER = ".puzzledrop/"  # no record's key ends in `.json`, so no upload can forge one
_OURS = {"puzzledrop-record": "1"}


class ForeignRecord(Exception):
    def __init__(self, key: str) -> None:
        super().__init__(f"{key} in the results bucket is not puzzledrop's own record. Move it.")


@dataclass(frozen=True)
class PipelineRecord:
    """A JSON object as it was read. One that does not exist yet is empty."""

    results: ResultStore
    key: str
    fields: dict[str, Any]
    etag: str | None

    @classmethod
    def read(cls, results: ResultStore, prefix: str, name: str) -> "PipelineRecord":
        key = f"{prefix}{RECORDS_FOLDER}{name}"
        try:
            response = results.s3.get_object(Bucket=results.bucket, Key=key)
        except ClientError as error:
            if error_code(error) in NOT_FOUND:
                return cls(results, key, {}, None)
            raise
        with closing(response["Body"]) as body:
            if not response["Metadata"].items() >= _OURS.items():
                raise ForeignRecord(key)
            return cls(results, key, json.load(body), response["ETag"])

    def replace_with(self, fields: dict[str, Any]) -> bool:
        """Writes unless someone else has written since it was read, and says whether it wrote."""
        return put_if_unchanged(
            self.results.s3,
            self.etag,
            Bucket=self.results.bucket,
            Key=self.key,
            Body=json.dumps(fields).encode(),
            ContentType="application/json",
            Metadata=_OURS,
        )
