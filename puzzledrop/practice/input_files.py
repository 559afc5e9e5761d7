"""The files that hold a case for someone's program, and whether the program has read them.

Reading standard input moves its offset. A program that opens /dev/stdin anew, maps it, or opens
the case by name moves no offset of ours, but the file's time of access shows it.
"""

import os
from enum import Enum, auto
from pathlib import Path

_LONG_AGO = 1_000_000_000  # in seconds since 1970


class Reading(Enum):
    READ = auto()
    UNREAD = auto()
    NO_SIGN = auto()  # the file system keeps no times of access, and no offset moved


def write(path: Path, data: bytes) -> None:
    """Makes a new file, so that nothing is written through a link that has taken its place."""
    path.unlink(missing_ok=True)
    with path.open("xb") as file:
        file.write(data)
    os.utime(path, (_LONG_AGO, path.stat().st_mtime))


def reading_of(paths: list[Path], offset: int) -> Reading:
    """The first path is that of standard input, and `offset` is where the program left it."""
    if offset > 0 or any(map(_was_touched, paths)):
        return Reading.READ
    paths[0].read_bytes()
    return Reading.UNREAD if _was_touched(paths[0]) else Reading.NO_SIGN


def _was_touched(path: Path) -> bool:
    try:
        return path.stat().st_atime != _LONG_AGO
    except FileNotFoundError:
        return True
