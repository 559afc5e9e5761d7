"""The two spreadsheets of a class, its links and its grades. Both pass on the roster's columns."""

from collections.abc import Mapping, Sequence

from puzzledrop.classroom.exercises.enrolment import Invited
from puzzledrop.classroom.exercises.standings import Board, BoardRow, Part, Standing
from puzzledrop.classroom.stored_rosters import Pupil
from puzzledrop.report import csv_table

SheetRow = Mapping[str, object]

_CANVAS_START = ["Student", "ID"]  # Canvas imports grades only if its own columns come first


def links_sheet(invited: Sequence[Invited]) -> str:
    records = [{"name": each.pupil.name, "link": each.link} for each in invited]
    passed_on = _passed_on([each.pupil for each in invited], ["name", "link"])
    return _table(["name", "link", *_titles(passed_on)], records, passed_on)


def grades_sheet(board: Board) -> str:
    records = [_grades_of(row, board) for row in board.rows]
    own = _titles([dict.fromkeys(["name", "parts_solved", "tries"]), *_first_of_each(board)])
    passed_on = _passed_on([row.pupil for row in board.rows], own)
    theirs = _titles(passed_on)
    titles = [*theirs, *own] if theirs[:2] == _CANVAS_START else [*own, *theirs]
    return _table(titles, records, passed_on)


def _first_of_each(board: Board) -> list[SheetRow]:
    """Gives a record for each exercise, so that its columns stand together and in order."""
    records: list[SheetRow] = []
    for exercise, part_numbers in board.part_numbers.items():
        standings = [row.standings[exercise] for row in board.rows if exercise in row.standings]
        untried = Standing((), 0, (Part(),) * len(part_numbers))
        records.append(_cells(standings[0] if standings else untried, exercise, board))
    return records


def _grades_of(row: BoardRow, board: Board) -> SheetRow:
    record = {"name": row.pupil.name, "parts_solved": row.parts_solved, "tries": row.tries}
    for exercise, standing in row.standings.items():
        record |= _cells(standing, exercise, board)
    return record


def _cells(standing: Standing, exercise: str, board: Board) -> dict[str, object]:
    """Gives every detail of a single exercise, and only the totals of one among several."""
    cells: dict[str, object] = {}
    if board.only_exercise:
        for number, part in enumerate(standing.parts, 1):
            for field, value in part.fields.items():
                cells[f"part{number}_{field}"] = value
        return cells

    cells[f"{exercise}_parts_solved"] = len(standing.solved)
    cells[f"{exercise}_tries"] = standing.tries
    for number, part in enumerate(standing.parts, 1):
        if part.answer:
            cells[f"{exercise}_part{number}_answer"] = part.answer
    return cells


def _passed_on(pupils: Sequence[Pupil], own_titles: Sequence[str]) -> list[SheetRow]:
    """Gives each pupil's cells from the roster, under titles that are none of ours."""
    taken = {title.casefold() for title in own_titles}
    records: list[SheetRow] = []
    for pupil in pupils:
        record = {}
        for title, cell in pupil.columns.items():
            if title.casefold() not in taken:
                record[title] = cell
            elif cell != pupil.name:
                record[f"roster {title}"] = cell
        records.append(record)
    return records


def _titles(records: Sequence[SheetRow]) -> list[str]:
    return list(dict.fromkeys(title for record in records for title in record))


def _table(titles: Sequence[str], own: Sequence[SheetRow], passed_on: Sequence[SheetRow]) -> str:
    rows = [{**ours, **theirs} for ours, theirs in zip(own, passed_on, strict=True)]
    return csv_table(titles, rows)
