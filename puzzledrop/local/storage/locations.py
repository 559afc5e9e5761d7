"""Chooses the folder in which `serve` stores its objects."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs


@dataclass(frozen=True)
class DataLocation:
    path: Path
    is_temporary: bool = False


def default_folder(port: int) -> Path:
    """Each port has its own, so that two servers can run at once."""
    return platformdirs.user_data_path("puzzledrop", appauthor=False) / f"port-{port}"


@contextmanager
def choose_data_location(
    data: Path | None, port: int, is_temporary: bool
) -> Iterator[DataLocation]:
    """Port 0 is temporary, since no later start would get the same port."""
    if data:
        yield DataLocation(data.resolve())
    elif is_temporary or port == 0:
        with tempfile.TemporaryDirectory(prefix="puzzledrop-serve-") as folder:
            yield DataLocation(Path(folder), is_temporary=True)
    else:
        yield DataLocation(default_folder(port))
