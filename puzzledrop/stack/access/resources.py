"""A stack's buckets, queues and settings."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, cast

from botocore.exceptions import ClientError

from puzzledrop.errors import InputError
from puzzledrop.stack.access.aws_clients import is_denied
from puzzledrop.store import RECORDS_FOLDER, ResultStore
from puzzledrop.store.drop_keys import DROPS, RECORDS, TRY
from solver.reading import without_surrogates

if TYPE_CHECKING:
    from types_boto3_s3 import S3Client
    from types_boto3_sqs import SQSClient


@dataclass(frozen=True)
class Stack:
    client: Callable[[str], Any]  # by the service's name
    puzzle_bucket: str
    results_bucket: str
    link_bucket: str
    queue_url: str
    dead_letter_url: str
    function: str
    name: str | None = None  # a local stack has none
    prefix: str = ""  # the only keys that it serves
    has_own_bucket: bool = True
    page_url: str | None = None
    most_solvers: int = 0
    deployed_at: datetime | None = None
    sweep_schedule: str = ""
    alarm_topic: str | None = None

    @property
    def s3(self) -> "S3Client":
        return cast("S3Client", self.client("s3"))

    @property
    def sqs(self) -> "SQSClient":
        return cast("SQSClient", self.client("sqs"))

    @property
    def results(self) -> ResultStore:
        return ResultStore(self.s3, self.results_bucket)

    @property
    def drops(self) -> str:
        return self.prefix + DROPS

    def is_its_queue(self, arn: str) -> bool:
        return arn.endswith(":" + self.queue_url.rpartition("/")[2])

    def is_record(self, key: str) -> bool:
        """Says whether the key of the results bucket is the stack's own bookkeeping."""
        name = key.removeprefix(self.prefix)
        is_in_our_folders = name.startswith((RECORDS_FOLDER, *RECORDS))
        return self.is_a_try(key) or (is_in_our_folders and not name.endswith(".json"))

    def is_a_try(self, key: str) -> bool:
        """Says whether the key is a pupil's try at an exercise, or that try's result."""
        return bool(TRY.fullmatch(key.removeprefix(self.prefix)))

    def is_private(self, key: str, error: Exception) -> bool:
        """Says whether the error is the refusal that a submitter meets below `drops/`."""
        return key.startswith(self.drops) and isinstance(error, ClientError) and is_denied(error)

    def below_prefix(self, wanted: str) -> str:
        """A user may write a prefix with the stack's own in front, or without."""
        if not isinstance(wanted, str) or wanted != without_surrogates(wanted):
            raise InputError(f"A key is text in UTF-8, and {wanted!a} is not.")
        if address := re.match("s3://[^/]*/?", wanted):
            raise InputError(f"Give a key or a prefix, and not an address. Leave out {address[0]}.")
        if f"{wanted}/" == self.prefix:
            return self.prefix
        return wanted if wanted.startswith(self.prefix) else self.prefix + wanted
