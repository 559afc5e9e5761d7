"""Finds the rows of a roster that get no link, and says why."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from puzzledrop.classroom.rosters import roster_headers
from puzzledrop.classroom.rosters.roster_columns import IdColumn
from puzzledrop.classroom.rosters.roster_headers import NAMES, Meaning, meaning
from puzzledrop.classroom.rosters.roster_table import Row, Table, quoted

_CANVAS_TEST_STUDENT = {"Student, Test", "Test Student"}
_ABOUT_ASSIGNMENTS = {"points possible", "manual posting", "automatic posting", "muted"}
_GOOGLES_LABELS = {"points", "date"}
_INITIAL = re.compile(r"(?<!\S)[^\W\d_]\.(?!\S)")
_ADD_AN_INITIAL = "add an initial such as `A.` to the name"


@dataclass(frozen=True)
class Reason:
    why: str
    remedy: str = ""  # only if the row may be a pupil


def rows_of_no_pupil(table: Table) -> dict[Row, Reason]:
    reasons = {row: _above_the_header(row) for row in table.titles}
    header = [cell.casefold() for cell in table.header if cell]
    for row in table.rows:
        if [cell.casefold() for cell in row.filled] == header:
            reasons[row] = Reason("it repeats the header")
        elif len(row.filled) > 1 and all(map(meaning, row.filled)):
            fits = list(map(meaning, row.cells)) == list(map(meaning, table.header))
            reasons[row] = Reason("it is a second header", "" if fits else _ADD_AN_INITIAL)
        elif "sis login id" in header and _CANVAS_TEST_STUDENT.intersection(row.cells):
            reasons[row] = Reason("it is Canvas's test student")
        elif row.label.casefold() in _ABOUT_ASSIGNMENTS:
            reasons[row] = Reason("it describes assignments")
        elif _is_a_total(row, table):
            remedy = _ADD_AN_INITIAL if _may_be_a_name(row, table) else ""
            reasons[row] = Reason("it is a row of totals", remedy)
    return reasons


def rows_with_no_id(table: Table, ids: Sequence[IdColumn]) -> dict[Row, Reason]:
    rows = [row for row in table.rows if not any(column.value(row) for column in ids)]
    if len(rows) == len(table.rows):
        return {}
    why = "it has no id or e-mail address, and other rows do"
    remedy = "give them one, or give the column of names as --id-column"
    return {row: Reason(why, "" if _is_googles(row, table) else remedy) for row in rows}


def rows_with_an_odd_name(table: Table, columns: Sequence[int]) -> dict[Row, Reason]:
    """Each may be a pupil. A class in which no name has a letter goes by numbers."""
    names = {row: " ".join(map(row.cell, columns)).strip() for row in table.rows}
    goes_by_numbers = not any(map(_has_a_letter, names.values()))
    reasons = {}
    for row, name in names.items():
        if not name or goes_by_numbers or _INITIAL.search(name):
            continue
        if not _has_a_letter(name):
            reasons[row] = Reason("its name has no letter", _ADD_AN_INITIAL)
        elif roster_headers.may_be_a_total(name):
            reasons[row] = Reason("it looks like a row of totals", _ADD_AN_INITIAL)
    return reasons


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
    if _INITIAL.search(_name(row, table)):
        return False
    if roster_headers.is_total(" ".join(row.cells)):
        return True
    if not roster_headers.is_total(row.label) or roster_headers.is_also_a_name(row.label):
        return False
    return _column_of_label(row, table) in (*NAMES, Meaning.ID)


def _may_be_a_name(total: Row, table: Table) -> bool:
    if not roster_headers.is_total(f"{total.label} {_name(total, table)}"):
        return True  # as in `Somme,Jean`
    if re.search("[:=]", total.label) or _column_of_label(total, table) is Meaning.ID:
        return False
    return roster_headers.is_also_a_name(total.label)


def _is_googles(row: Row, table: Table) -> bool:
    """Google Classroom's rows have only a label where a pupil is described, and then figures."""
    described = [
        cell
        for cell, title in zip(row.cells, table.header, strict=False)
        if cell and meaning(title)
    ]
    is_labelled = row.label.casefold() in _GOOGLES_LABELS
    return is_labelled and described == [row.label] and len(row.filled) > 1


def _name(row: Row, table: Table) -> str:
    cells = zip(row.cells, table.header, strict=False)
    return " ".join(cell for cell, title in cells if meaning(title) in NAMES)


def _has_a_letter(text: str) -> bool:
    return any(map(str.isalpha, text))


def _column_of_label(row: Row, table: Table) -> Meaning | None:
    return meaning(dict(zip(row.cells, table.header, strict=False)).get(row.label, ""))


def _above_the_header(row: Row) -> Reason:
    """Sorting a sheet can put pupils there, so only what is surely a title needs no remedy."""
    is_title = ":" in row.filled[0] or roster_headers.is_a_title(" ".join(row.filled))
    return Reason("it is above the header", "" if is_title else "move it below")
