"""Checks a data folder each second: whether versions have expired, and a full disk has room."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from typing import Any

from puzzledrop.local.emulator import MOTO_LOCK, apply_lifecycle_rules, recording_changes
from puzzledrop.local.storage.data_folder import DataFolder

_PAUSE_SECONDS = 1


@contextmanager
def checking_expiry_and_room(
    folder: DataFolder, resources: dict[str, Any], on_room_again: Callable[[], None]
) -> Iterator[None]:
    """Calls `on_room_again` when a result that the disk refused would now fit."""
    stopping = threading.Event()

    def repeat(expired_on: date) -> None:
        while not stopping.wait(_PAUSE_SECONDS):
            # It goes by the calendar, as a timer would stand still while a laptop sleeps.
            if datetime.now(UTC).date() != expired_on:
                expired_on = _expire(folder, resources)
            with MOTO_LOCK:
                has_room_again = folder.has_room_again()
            if has_room_again:
                on_room_again()

    expired_on = _expire(folder, resources)
    thread = threading.Thread(target=repeat, args=(expired_on,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def _expire(folder: DataFolder, resources: dict[str, Any]) -> date:
    """Removes what has expired, and gives today's date."""
    now = datetime.now(UTC).replace(tzinfo=None)
    with MOTO_LOCK, recording_changes() as changes:
        apply_lifecycle_rules(resources, now, folder.upgraded_at)
        folder.save(changes)
    return now.date()
