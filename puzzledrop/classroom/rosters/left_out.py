"""Finds the rows of a roster that get no link, and says why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from puzzledrop.classroom.rosters import roster_headers
from puzzledrop.classroom.rosters.roster_columns import IdColumn
from puzzledrop.classroom.rosters.roster_headers import NAMES, Meaning, meaning
from puzzledrop.classroom.rosters.roster_table import Row, Table, quoted

_CANVAS_TEST_STUDENT = {"Student, Test", "Test Student"}
_ABOUT_ASSIGNMENTS = {"points possible", "manual posting", "automatic posting", "muted"}
_GOOGLES_LABELS = {"points", "date"}  # a pupil of that name has an id


@dataclass(frozen=True)
class Reason:
    why: str
    remedy: str = ""  # only if the row may be a pupil


def rows_of_no_pupil(table: Table) -> dict[Row, Reason]:
    reasons = {row: _above_the_header(row, table) for row in table.titles}
    header = [cell.casefold() for cell in table.header if cell]
    for row in table.rows:
        if [cell.casefold() for cell in row.filled] == header:
            reasons[row] = Reason("it repeats the header")
        elif len(row.filled) > 1 and all(map(meaning, row.filled)):
            reasons[row] = Reason("it is a second header")
        elif "sis login id" in header and _CANVAS_TEST_STUDENT.intersection(row.cells):
            reasons[row] = Reason("it is Canvas's test student")
        elif row.label.casefold() in _ABOUT_ASSIGNMENTS:
            reasons[row] = Reason("it describes assignments")
        elif _is_a_total(row, table):
            remedy = "add an initial to the name" if _may_be_a_name(row, table) else ""
            reasons[row] = Reason("it is a row of totals", remedy)
    return reasons


def rows_with_no_id(table: Table, ids: Sequence[IdColumn]) -> dict[Row, Reason]:
    rows = [row for row in table.rows if not any(column.value(row) for column in ids)]
    if len(rows) == len(table.rows):
        return {}
    why = "it has no id or e-mail address, and other rows do"
    remedy = "give them one, or give the column of names as --id-column"
    return {
        row: Reason(why, "" if row.label.casefold() in _GOOGLES_LABELS else remedy) for row in rows
    }


def remarks(reasons: Mapping[Row, Reason]) -> list[str]:
    lines = []
    for row, reason in sorted(reasons.items(), key=lambda item: item[0].line):
        advice = f" If it is a pupil, {reason.remedy}, and run this again." if reason.remedy else ""
        lines.append(
            f"Line {row.line}, {quoted(row.label)}, is left out, because {reason.why}.{advice}"
        )
    return lines


def _is_a_total(row: Row, table: Table) -> bool:
    """Beside other words, the word must stand where a pupil's name or id would, and be no name."""
    if roster_headers.is_total(" ".join(row.cells)):
        return True
    if not roster_headers.is_total(row.label) or roster_headers.is_also_a_name(row.label):
        return False
    return _column_of_label(row, table) in (*NAMES, Meaning.ID)


def _may_be_a_name(total: Row, table: Table) -> bool:
    if any(map(str.isdigit, total.label)) or _column_of_label(total, table) is Meaning.ID:
        return False
    return roster_headers.is_also_a_name(total.label)


def _column_of_label(row: Row, table: Table) -> Meaning | None:
    return meaning(dict(zip(row.cells, table.header, strict=False)).get(row.label, ""))


def _above_the_header(row: Row, table: Table) -> Reason:
    """Sorting a sheet can put pupils there. Unlike a title, they fill the columns."""
    is_full = len(row.filled) > 1 and all(
        row.cell(place) for place, cell in enumerate(table.header) if meaning(cell)
    )
    is_title = roster_headers.is_a_label(row.filled[0])
    return Reason("it is above the header", "move it below" if is_full and not is_title else "")
