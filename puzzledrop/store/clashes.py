"""Keeps the latest uploads whose result's key was taken, so that `status` can name them."""

from botocore.exceptions import BotoCoreError, ClientError

from puzzledrop.store.records import ForeignRecord, PipelineRecord
from puzzledrop.store.result_store import ResultStore

_RECORD = "clashes"
_MOST_KEYS = 100
_TRIES = 3


def latest_clashes(results: ResultStore, prefix: str) -> list[str]:
    """Lists the uploads' keys. A clash may have been mended since."""
    return list(PipelineRecord.read(results, prefix, _RECORD).fields.get("keys", []))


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
    record = PipelineRecord.read(results, prefix, _RECORD)
    earlier = [key for key in record.fields.get("keys", []) if key not in keys]
    return record.replace_with({"keys": [*earlier, *keys][-_MOST_KEYS:]})
