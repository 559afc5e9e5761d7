"""Finds the first move at which someone's trace differs from the solver's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from puzzledrop.pictures import drawings, trace_lines
from puzzledrop.text import clipped, some_of
from solver.pictures import HALF_WAY, TraceRow
from solver.puzzles import attempt_puzzle


@dataclass(frozen=True)
class TraceComparison:
    lines: tuple[str, ...]  # what was found, in words
    move: int | None = None  # the one to look at, if the traces differ


@dataclass(frozen=True)
class _Columns:
    """The columns of the solver's trace, and those of them that the user's trace has."""

    ours: list[str]
    theirs: list[str]

    @property
    def unit(self) -> str:
        """It is what the puzzle calls a move, such as "step"."""
        return self.ours[0]

    @property
    def place(self) -> list[str]:
        return self.ours[drawings.PLACE_COLUMNS]

    def can_tell_the_start(self) -> bool:
        """Only its number or its place tells the start from a first move."""
        return self.unit in self.theirs or all(name in self.theirs for name in self.place)

    def select(self, row: TraceRow) -> list[str]:
        """Gives the solver's row as the user's trace should have it."""
        return [str(row[self.ours.index(name)]) for name in self.theirs]

    def lowered(self, row: TraceRow, names: Sequence[str]) -> TraceRow:
        """Gives the solver's row with 1 taken from each of these columns."""
        pairs = zip(self.ours, row, strict=True)
        return tuple(int(value) - 1 if name in names else value for name, value in pairs)

    def has_no_move(self, lines: Sequence[str]) -> bool:
        return not any(trace_lines.may_be_a_move(line, len(self.theirs)) for line in lines)

    def has_only_running_times(self, lines: Sequence[str]) -> bool:
        return all(trace_lines.is_a_running_time(line, len(self.theirs)) for line in lines)

    def describe(self, values: list[str]) -> str:
        if len(values) != len(self.theirs):
            return clipped(" ".join(values))
        pairs = zip(self.theirs, values, strict=True)
        return clipped(", ".join(f"{name} {value}" for name, value in pairs))


def compare_trace(
    data: bytes, puzzle: str | None, part: int, text: Iterable[str]
) -> TraceComparison:
    """The trace has a header that names any of the solver's columns, and then the moves."""
    our_rows = drawings.states(data, puzzle, part)
    our_header = [str(name) for name in next(our_rows)]
    trace = trace_lines.split_at_header(text, our_header)
    columns = _Columns(our_header, trace.header)

    start = next(our_rows)
    lines = trace.lines
    if lines and columns.can_tell_the_start() and _agree(lines[0], columns.select(start)):
        lines = lines[1:]

    rows = [start]
    for move, row in enumerate(our_rows, 1):
        rows.append(row)
        if move <= len(lines) and _agree(lines[move - 1], columns.select(row)):
            continue
        rest = lines[move - 1 :]
        if columns.has_no_move(rest):
            all_rows = [*rows, *our_rows]
            if _is_half_way(data, puzzle, part, all_rows, move - 1):
                finding = f"The traces agree up to {columns.unit} {move - 1}, which is half-way."
                return _agreement(finding, [*trace.notices, *rest])
            if columns.has_only_running_times(rest):
                return _ends_early(columns, all_rows, move)
        return _differs(columns, rest[0], rows)

    last = len(rows) - 1
    rest = lines[last:]
    for line in rest:
        if trace_lines.may_be_a_move(line, len(columns.theirs)):
            return _runs_on(columns, line, rows)
    return _agreement(f"The traces agree on all {last} {columns.unit}s.", [*trace.notices, *rest])


def _agree(line: str, ours: list[str]) -> bool:
    theirs = trace_lines.values(line)
    return len(theirs) == len(ours) and all(map(_is_same_value, theirs, ours))


def _is_same_value(theirs: str, ours: str) -> bool:
    return theirs == ours or (ours == "-" and theirs.lower() in trace_lines.NOTHING)


def _is_half_way(
    data: bytes, puzzle: str | None, part: int, rows: list[TraceRow], move: int
) -> bool:
    """A program may stop there, since it has its answer."""
    jumps = attempt_puzzle(data, puzzle).puzzle_type.jumps
    return jumps is not None and jumps(rows, part).get(HALF_WAY) == [move]


def _ends_early(columns: _Columns, rows: list[TraceRow], move: int) -> TraceComparison:
    unit = columns.unit
    lines = (
        f"Your trace ends too early, after {unit} {move - 1} of {len(rows) - 1}. "
        f"It lacks {unit} {move}.",
        f"right: {columns.describe(columns.select(rows[move]))}",
    )
    return TraceComparison(lines, move)


def _agreement(finding: str, passed_over: Sequence[str]) -> TraceComparison:
    if not passed_over:
        return TraceComparison((finding,))
    quotes = [f'"{clipped(line, 80)}"' for line in passed_over]
    return TraceComparison((finding, f"What is no move was passed over: {some_of(quotes, 3)}."))


def _differs(columns: _Columns, line: str, rows: list[TraceRow]) -> TraceComparison:
    """The last of the rows is the one that the line should have been."""
    move = len(rows) - 1
    lines = (
        f"The first difference is at {columns.unit} {move}.",
        f"yours: {columns.describe(trace_lines.values(line))}",
        f"right: {columns.describe(columns.select(rows[move]))}",
        *_hints_on_counting(columns, line, rows),
    )
    return TraceComparison(lines, move)


def _runs_on(columns: _Columns, line: str, rows: list[TraceRow]) -> TraceComparison:
    unit = columns.unit
    last = len(rows) - 1
    theirs = trace_lines.values(line)
    if len(theirs) == len(columns.theirs):
        finding = f"Your trace runs on to {unit} {last + 1}, but the last is {unit} {last}."
    else:
        finding = f"Your trace runs on after the last {unit}, {last}, with what may be another."
    lines = (
        finding,
        f"yours: {columns.describe(theirs)}",
        *_hints_on_counting(columns, line, rows),
    )
    return TraceComparison(lines, last)


def _hints_on_counting(columns: _Columns, line: str, rows: list[TraceRow]) -> list[str]:
    """Says so if a trace's first line would be right with 1 added to what we count from 1."""
    if len(rows) > 2:
        return []
    choices = [[columns.unit]]
    if rows[0][drawings.PLACE_COLUMNS] == (1, 1):
        choices += [columns.place, [columns.unit, *columns.place]]
    for names in choices:
        printed = [name for name in names if name in columns.theirs]
        candidates = [columns.select(columns.lowered(row, printed)) for row in rows]
        if printed and any(_agree(line, candidate) for candidate in candidates):
            return [f"Your trace seems to count from 0. Count {' and '.join(printed)} from 1."]
    return []
