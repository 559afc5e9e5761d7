"""Reads someone's trace, and tells its moves from what else their program has printed."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from puzzledrop.errors import CommandError
from puzzledrop.text import clipped
from solver.model import NotOffered

NOTHING = ("none", "null", "nil", "-1")  # as programs print the trace's `-`

_MAX_TRACE_BYTES = 64 << 20
_VALUE = re.compile(r"""[^\s,;|"'()\[\]]+""")
_NUMBER = re.compile(r"(?<![\w.])\d++(?:\.\d++)?(?![\w%])")
_RUNNING_TIME = re.compile(
    r"""(?ix)
    (?<![\w.]) \d++ (?:m\d++)? (?:[.,]\d++)? \ ? (?:[mµμnu]?s|(?:milli|micro|nano)?se[ck][a-z]*+) \b
    | (?<![\w.]) \d++ \. \d++  # no move has a fraction
    | \b (?:time|runtime|elapsed|took|duration) \b \D{1,20}+ \d [\d:.]*+
    """
)


@dataclass(frozen=True)
class Trace:
    notices: list[str]  # the lines above the header
    header: list[str]
    lines: list[str]  # those below it


def read_trace(file: BinaryIO) -> list[str]:
    """Reads a trace in UTF-8, or in UTF-16 as PowerShell saves it."""
    data = file.read(_MAX_TRACE_BYTES + 1)
    if len(data) > _MAX_TRACE_BYTES:
        raise CommandError(f"The trace is over the limit of {_MAX_TRACE_BYTES >> 20} MiB.")
    return data.decode(json.detect_encoding(data), "replace").splitlines()


def split_at_header(all_lines: Iterable[str], columns: Sequence[str]) -> Trace:
    """The header is the first line that holds only columns' names. No move may stand above it."""
    lines = [line.strip() for line in all_lines if _VALUE.search(line)]
    for index, line in enumerate(lines):
        names = values(line.lower())
        if set(names) <= set(columns):
            _refuse_moves(lines[:index], len(names))
            return Trace(lines[:index], names, lines[index + 1 :])
    raise NotOffered(
        f"A trace starts with a header of any of these columns: {' '.join(columns)}. "
        f"Yours has: {_likeliest_header(lines, columns)}. A later --part may have more."
    )


def values(line: str) -> list[str]:
    return _VALUE.findall(line)


def is_a_running_time(line: str, columns: int) -> bool:
    """It may hold one other number, as in `40 moves in 3 ms`, if a move needs more than one."""
    rest, times = _RUNNING_TIME.subn(" ", line)
    other_numbers = len(_NUMBER.findall(rest))
    return times > 0 and other_numbers < min(columns, 2)


def may_be_a_move(line: str, columns: int) -> bool:
    """In doubt it says yes, so that no move is ever passed over, even if it is cut short."""
    if is_a_running_time(line, columns):
        return False
    return bool(_NUMBER.search(line)) or _holds_only_states(line)


def _holds_only_states(line: str) -> bool:
    return all(_is_a_state(value) for value in values(line))


def _is_a_state(value: str) -> bool:
    return len(value) == 1 or value.lstrip("-").isdigit() or value.lower() in NOTHING


def _refuse_moves(notices: Sequence[str], columns: int) -> None:
    for line in notices:
        if len(values(line)) == columns and _holds_only_states(line):
            raise NotOffered(
                f'The line "{clipped(line, 80)}" may be a move, but stands above the header. '
                "Print the header first."
            )


def _likeliest_header(lines: Sequence[str], columns: Sequence[str]) -> str:
    def known_names(line: str) -> int:
        return len(set(values(line.lower())) & set(columns))

    line = max(lines, key=known_names, default="none")
    return clipped(" ".join(values(line.lower())), 80)
