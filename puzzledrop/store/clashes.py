"""Keeps the latest uploads whose result's key was taken, so that `status` can name them."""

from dataclasses import dataclass

from botocore.exceptions import BotoCoreError, ClientError

from puzzledrop.store.records import ForeignRecord, PipelineRecord
from puzzledrop.store.result_store import ResultStore

_RECORD = "clashes"
_MOST_KEYS = 100
_TRIES = 3


@dataclass(frozen=True)
class _Clashes:
    keys: list[str]


def latest_clashes(results: ResultStore, prefix: str) -> list[str] | None:
    """Lists the uploads' keys, unless the list is damaged. A clash may have been mended since."""
    record = PipelineRecord.read(results, prefix, _RECORD, _Clashes)
    if record.is_damaged:
        return None
    return record.content.keys if record.content else []


def remember_clashes(keys: list[str], results: ResultStore, prefix: str) -> str | None:
    """Gives the cause if it fails. The log and the alarm have told of these clashes already."""
    try:
        for _ in range(_TRIES):
            if _add(keys, results, prefix):
                return None
    except (BotoCoreError, ClientError, ForeignRecord) as error:
        return str(error)
    return "Other batches kept changing the list."


def _add(keys: list[str], results: ResultStore, prefix: str) -> bool:
    record = PipelineRecord.read(results, prefix, _RECORD, _Clashes)
    known = record.content.keys if record.content else []
    earlier = [key for key in known if key not in keys]
    return record.replace_with(_Clashes([*earlier, *keys][-_MOST_KEYS:]))
