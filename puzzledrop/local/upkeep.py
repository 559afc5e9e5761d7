"""What a stack with a data folder does unasked: it expires versions, and outlasts a full disk."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any

from handlers import events
from puzzledrop.local import lifecycle, moto_backend, unanswered
from puzzledrop.local.data_folder import DataFolder
from puzzledrop.local.moto_backend import MOTO_LOCK, DirectQueue
from puzzledrop.stack.served import LOCAL_NAMES

_PAUSE_SECONDS = 1
_QUEUE = DirectQueue(LOCAL_NAMES["UploadQueue"])
_DEAD_LETTERS = DirectQueue(LOCAL_NAMES["DeadLetterQueue"])


@dataclass
class Upkeep:
    folder: DataFolder
    resources: dict[str, Any]
    _expired_on: date | None = None

    @contextmanager
    def running(self) -> Iterator[None]:
        self._expire()
        stopping = threading.Event()
        thread = threading.Thread(target=self._repeat, args=(stopping,), daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopping.set()
            thread.join()

    def _repeat(self, stopping: threading.Event) -> None:
        while not stopping.wait(_PAUSE_SECONDS):
            self._expire()
            with MOTO_LOCK:
                has_room_again = self.folder.has_room_again()
            if has_room_again:
                self._answer_what_was_refused()

    def _expire(self) -> None:
        """Goes by the calendar, as a timer would stand still while a laptop sleeps."""
        now = datetime.now(UTC).replace(tzinfo=None)
        if now.date() == self._expired_on:
            return
        self._expired_on = now.date()
        with MOTO_LOCK, moto_backend.recording() as changes:
            lifecycle.apply(self.resources, now, self.folder.upgraded_at)
            self.folder.save(changes)

    def _answer_what_was_refused(self) -> None:
        """Dead letters go back too, or `status` would go on reporting them."""
        for upload in unanswered.uploads():
            _QUEUE.send(events.body_for(upload))
        for letter in _DEAD_LETTERS.receive(_DEAD_LETTERS.length()):
            _QUEUE.send(letter.body)
            _DEAD_LETTERS.delete(letter)
