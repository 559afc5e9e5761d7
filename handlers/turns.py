"""Lets heavy uploads go one at a time, after the small ones.

That order bounds memory to one archive, and gets small uploads answered before an archive can
use up the time.
"""

import threading

from handlers.deadline import Deadline, OutOfTime
from handlers.events import Upload


class Turns:
    """A lock for the uploads that run together. Only a heavy one ever waits for it."""

    def __init__(self, uploads: list[Upload], deadline: Deadline) -> None:
        self._deadline = deadline
        self._unfinished = list(uploads)
        self._heavy: set[Upload] = set()
        self._changed = threading.Condition()

    def wait_until_alone(self, upload: Upload) -> None:
        """Returns once the small uploads, and the heavy ones before this one, are done."""

        def is_next() -> bool:
            return self._heavy.issuperset(self._unfinished) and self._unfinished[0] == upload

        with self._changed:
            self._heavy.add(upload)
            self._changed.notify_all()
            if not self._changed.wait_for(is_next, self._deadline.seconds_to_wait()):
                raise OutOfTime
        self._deadline.check()

    def finish(self, upload: Upload) -> None:
        with self._changed:
            self._unfinished.remove(upload)
            self._changed.notify_all()
