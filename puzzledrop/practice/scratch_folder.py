"""A stand-in for the current folder, in which a case can lie under a name that the user has taken.

The user's folder is only read, so there is nothing to restore, however `check` ends. For
`--as-file data/input.txt -- node src/main.js`, the stand-in is this:

    data/            a real folder, as it lies on the way to the case
      input.txt      the case
    src/             a real folder, as it lies on the way to a file of the command
      main.js        a copy: through a link, the program would find itself in the user's folder
    output.txt       a copy, so what the program writes here is thrown away
    node_modules     a link, like every other folder, and any file that is too large to copy

The folders above it hold links too, so that `../lib` is found.
"""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from puzzledrop.errors import CommandError

_MAX_COPIED_BYTES = 64 << 20
_LEVELS_ABOVE = 3


def as_case_name(text: str) -> Path:
    """Raises CommandError for a name that could lead out of the stand-in."""
    name = Path(text)
    if name.anchor or ".." in name.parts:
        raise CommandError(
            f"--as-file takes a name in the current folder or below it, and {text} leads out of "
            "it. The case would have to replace your own file there. Let the program open a name "
            "such as input.txt, or take the path as an argument and put {} in the command."
        )
    if name.is_dir() or text.endswith(("/", os.sep)):
        raise CommandError(f"--as-file takes the name of a file, and {name} is a folder.")
    return name


def build(root: Path, case_name: Path, command: Sequence[str]) -> Path:
    """Makes the stand-in below the empty folder `root`, and returns its path."""
    current = Path.cwd()
    above = current.parents[:_LEVELS_ABOVE]
    top = above[-1] if above else current
    stand_in = root / current.relative_to(top)

    named = [path for path in map(_file_below_here, command) if path]
    real_folders = {folder for path in (case_name, *named) for folder in path.parents}
    for folder in real_folders:
        (stand_in / folder).mkdir(parents=True, exist_ok=True)
    (stand_in / case_name).touch(exist_ok=False)

    entries = [entry for folder in real_folders for entry in _entries(folder)]
    _copy_while_there_is_room([*named, *sorted(entries, key=_size)], stand_in)
    for entry in entries:
        _link(current / entry, stand_in / entry)
    for folder in above:
        for entry in _entries(folder):
            _link(entry, root / entry.relative_to(top))
    return stand_in


def redirect(word: str, stand_in: Path) -> str:
    """Turns the whole path of a file in the current folder into that of its stand-in."""
    path = _file_below_here(word)
    if path and Path(word).is_absolute():
        return str(stand_in / path)
    return word


def _file_below_here(word: str) -> Path | None:
    """Gives the relative path, if this word of a command names a file in or below this folder."""
    if not os.path.isfile(word):  # noqa: PTH113 (Path.is_file raises for a long word)
        return None
    path = Path(word)
    if path.is_absolute() or ".." in path.parts:
        path = path.parent.resolve() / path.name
        return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else None
    return path


def _entries(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except OSError:  # the user has no such folder, or may not list it
        return []


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _copy_while_there_is_room(paths: Sequence[Path], stand_in: Path) -> None:
    room = _MAX_COPIED_BYTES
    for path in paths:
        copy = stand_in / path
        size = _size(path)
        with suppress(PermissionError, FileNotFoundError):  # it gets a link instead
            is_plain_file = path.is_file() and not path.is_symlink()
            if is_plain_file and size <= room and not os.path.lexists(copy):
                shutil.copy2(path, copy)
                room -= size


def _link(original: Path, link: Path) -> None:
    # The name may be taken by a copy or a real folder. Windows lets only some users make links.
    with suppress(OSError):
        link.symlink_to(original, target_is_directory=original.is_dir())
