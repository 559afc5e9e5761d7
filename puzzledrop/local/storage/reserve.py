"""Room that a data folder sets aside, since even a delete must write to SQLite's journal."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

FILE_NAME = "puzzledrop.reserve"
_STEP = 128 << 10
_LARGEST = 16 << 20  # a request deletes 1,000 keys at most, and each changes a few pages


@dataclass(frozen=True)
class Reserve:
    path: Path
    database: Path

    def fill(self, extra: int = 0) -> None:
        """Sets aside enough for a journal of the whole database, or raises an OSError."""
        steps = self.database.stat().st_size // _STEP + 2
        wanted = min(steps * _STEP, _LARGEST)
        with self.path.open("ab", buffering=0) as file:
            try:
                while file.tell() < wanted + extra:
                    file.write(os.urandom(_STEP))  # a disk may compress zeros to nothing
            finally:
                if file.tell() > wanted:
                    file.truncate(wanted)

    def fill_what_fits(self) -> None:
        with suppress(OSError):
            self.fill()

    def release(self) -> None:
        with suppress(OSError):
            os.truncate(self.path, 0)

    def leaves_room_for(self, size: int) -> bool:
        """Tries it, as the free space says nothing of quotas."""
        try:
            if shutil.disk_usage(self.path.parent).free < size:
                return False
            self.fill(extra=size + _STEP)
        except OSError:
            return False
        return True
