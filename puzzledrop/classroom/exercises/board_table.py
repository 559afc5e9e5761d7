"""Lays out a board for a terminal of 80 columns, which may be projected."""

import textwrap
from collections.abc import Iterator, Sequence

from puzzledrop.classroom.exercises.standings import Board, Part, Standing
from puzzledrop.console import Console
from puzzledrop.report import aligned_columns
from puzzledrop.text import clipped, printable, width

_WIDTH = 80
_GAP = 2  # between two columns
_ROOM_FOR_NAMES = 30  # the most that they take from a board of several exercises
_LONGEST_TITLE = 24

Column = list[str]  # its title, and then a cell for each pupil


def board_lines(board: Board, console: Console) -> list[str]:
    """Exercises that do not fit side by side go on in another table."""
    if board.only_exercise:
        groups = [_columns_of_one(board, board.only_exercise)]
    else:
        name_width = min(_width_of(["name", *board.labels]), _ROOM_FOR_NAMES)
        groups = _grouped(_columns_of_several(board), _WIDTH - name_width)

    tables = []
    for columns in groups:
        room = _WIDTH - _room_for(columns)
        names = ["name", *(_fitted(label, room) for label in board.labels)]
        tables += ["", *aligned_columns([names, *columns], console)]
    return [*tables[1:], *_answers(board)]


def _columns_of_one(board: Board, exercise: str) -> list[Column]:
    standings = [row.standings[exercise] for row in board.rows]
    columns = []
    for number in board.part_numbers[exercise]:
        cells = [_verdict(standing.parts[number - 1]) for standing in standings]
        columns.append([f"part {number}", *cells])
    columns.append(["last try", *map(_last_try, standings)])
    return columns


def _verdict(part: Part) -> str:
    return f"{part.verdict} ({part.tries})" if part.tries else "-"


def _last_try(standing: Standing) -> str:
    if not standing.tries:
        return "not started"
    return max(standing.parts, key=lambda part: part.time).short_time


def _columns_of_several(board: Board) -> list[Column]:
    columns = [["solved", *(str(row.parts_solved) for row in board.rows)]]
    for exercise in board.part_numbers:
        cells = [_score(row.standings.get(exercise)) for row in board.rows]
        columns.append([clipped(exercise, _LONGEST_TITLE), *cells])
    return columns


def _score(standing: Standing | None) -> str:
    if not standing:
        return ""
    return f"{len(standing.solved)} of {len(standing.parts)}" if standing.tries else "-"


def _grouped(columns: Sequence[Column], room: int) -> list[list[Column]]:
    groups: list[list[Column]] = [[]]
    for column in columns:
        if _room_for([*groups[-1], column]) > room:
            groups.append([])
        groups[-1].append(column)
    return groups


def _room_for(columns: Sequence[Column]) -> int:
    return sum(_GAP + _width_of(column) for column in columns)


def _width_of(column: Column) -> int:
    return max(width(printable(cell)) for cell in column)


def _fitted(text: str, room: int) -> str:
    """Cuts out the middle, since both ends of a name tell who it is."""
    shown = printable(text)
    most = min(len(shown), room)
    while width(clipped(shown, most)) > room:
        most -= 1
    return clipped(shown, most)


def _answers(board: Board) -> Iterator[str]:
    """Lists the right answers by pupil, if the board has them."""
    for row, label in zip(board.rows, board.labels, strict=True):
        answers = []
        for exercise, standing in row.standings.items():
            place = "" if board.only_exercise else f"{exercise}, "
            for number, part in enumerate(standing.parts, 1):
                if part.answer:
                    answers.append(f"{place}part {number}: {part.answer_and_mistake}")
        if answers:
            yield ""
            yield _fitted(label, _WIDTH)
        for answer in answers:
            text = printable(answer)
            yield from textwrap.wrap(text, _WIDTH, initial_indent="  ", subsequent_indent="    ")
