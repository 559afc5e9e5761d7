"""A data folder's bodies, each in a file that is named by its record's number."""

import os
import sys
from collections.abc import Container, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

FOLDER_NAME = "puzzledrop-bodies"
_UNLISTED = "unlisted"


@dataclass(frozen=True)
class Bodies:
    folder: Path
    is_durable: bool = True  # whether a write waits for the disk

    def path(self, number: int) -> Path:
        return self.folder / str(number)

    def write(self, number: int, body: bytes) -> None:
        """The file's name is safe from a power cut only after `sync`."""
        with self.path(number).open("wb") as file:
            file.write(body)
            file.flush()
            if self.is_durable:
                os.fsync(file.fileno())

    def sync(self) -> None:
        if self.is_durable:
            sync_names(self.folder)

    def delete(self, number: int) -> None:
        with suppress(OSError):  # the next start tries again
            self.path(number).unlink()

    def set_aside(self, numbers: Iterable[int]) -> Path:
        """Moves these bodies to a folder of their own, and gives its path."""
        folder = self.folder / _UNLISTED
        with suppress(OSError):  # as on a full disk. The next start tries again
            folder.mkdir(exist_ok=True)
            for number in numbers:
                self.path(number).replace(folder / str(number))
        return folder

    def sizes(self) -> dict[int, int]:
        """Gives each body's size by its number."""
        with os.scandir(self.folder) as entries:
            ours = [entry for entry in entries if entry.name.isdecimal()]
        return {int(entry.name): entry.stat().st_size for entry in ours}

    def keep_only(self, numbers: Container[int]) -> None:
        for number in self.sizes():
            if number not in numbers:
                self.delete(number)


def sync_names(folder: Path) -> None:
    """Waits until the folder's list of names is on the disk. Windows has no such call."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            with suppress(OSError):  # nor have some network drives
                os.fsync(descriptor)
        finally:
            os.close(descriptor)
