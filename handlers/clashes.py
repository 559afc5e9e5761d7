"""Keeps the latest uploads whose result's key was taken, so that `status` can name them."""

from collections.abc import Iterable

from botocore.exceptions import BotoCoreError, ClientError

from handlers import telemetry
from handlers.outcome import Outcome, Status
from handlers.records import ForeignRecord, Record
from handlers.result_store import ResultStore

_RECORD = "clashes"
_MOST_KEYS = 100
_TRIES = 3


def latest(results: ResultStore, prefix: str) -> list[str]:
    """Lists the uploads' keys. A clash may have been mended since."""
    return list(Record.read(results, prefix, _RECORD).fields.get("keys", []))


def remember(outcomes: Iterable[Outcome], results: ResultStore, prefix: str) -> None:
    """Never fails, since the log and the alarm have told of these clashes already."""
    keys = [outcome.upload.key for outcome in outcomes if outcome.status is Status.CLASH]
    if not keys:
        return
    try:
        if not any(_add(keys, results, prefix) for _ in range(_TRIES)):
            telemetry.warn_of_unlisted_clash("Other batches kept changing the list.")
    except (BotoCoreError, ClientError, ForeignRecord) as error:
        telemetry.warn_of_unlisted_clash(str(error))


def _add(keys: list[str], results: ResultStore, prefix: str) -> bool:
    record = Record.read(results, prefix, _RECORD)
    earlier = [key for key in record.fields.get("keys", []) if key not in keys]
    return record.replace_with({"keys": [*earlier, *keys][-_MOST_KEYS:]})
