"""Reads a class's pupils from a list of names, or from a CSV as a school's system exports it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from puzzledrop.classroom.rosters import name_matching, roster_columns, roster_table
from puzzledrop.classroom.rosters.roster_columns import IdColumn
from puzzledrop.classroom.rosters.roster_headers import meaning
from puzzledrop.classroom.rosters.roster_table import Row, Table, listed, quoted, tidied_cell
from puzzledrop.errors import CommandError
from solver import PuzzleError
from solver.reading import decode_text, without_surrogates

MOST_PUPILS = 1000
_MOST_ROWS = 2 * MOST_PUPILS  # some rows are not pupils
_LONGEST_CELL = 200
_CANVAS_TEST_STUDENT = {"Student, Test", "Test Student"}
_SAVE_AS_UTF8 = 'Save it in UTF-8, which in Excel is "CSV UTF-8".'


@dataclass(frozen=True)
class RosterEntry:
    name: str
    ids: Mapping[str, str]  # the decisive one first, keyed "email" or by the casefolded header
    columns: Mapping[str, str]  # the identifying cells by header, for mail merge and grade import


@dataclass(frozen=True)
class RosterFile:
    entries: tuple[RosterEntry, ...]
    remarks: tuple[str, ...]  # the rows that were left out, and the columns that were used


def read_roster(
    data: bytes, name_columns: Sequence[str] = (), id_column: str | None = None
) -> RosterFile:
    """Reads the pupils, or raises a `CommandError` that says what to change."""
    table = roster_table.split(_text(data), name_columns)
    if len(table.rows) > _MOST_ROWS:
        raise _wrong_size(len(table.rows))

    offered_ids = roster_columns.id_columns(_only_pupils(table, ()), id_column)
    required_ids = offered_ids if id_column is None else offered_ids[:1]
    left_out = _left_out(table, required_ids)
    table = _only_pupils(table, required_ids)
    if not 0 < len(table.rows) <= MOST_PUPILS:
        raise _wrong_size(len(table.rows))

    names = roster_columns.name_columns(table, name_columns)
    ids = _telling_apart(table, offered_ids)
    described = roster_columns.described_columns(table)
    passed_on = sorted({*names, *described, *(each.index for each in offered_ids)})
    entries = tuple(_entry(table, row, names, ids, passed_on) for row in table.rows)
    _refuse_namesakes(table.rows, entries)
    return RosterFile(entries, (*left_out, *_columns_used(table, names, ids)))


def checked_name(text: str) -> str:
    """Tidies a name that was typed, under the rules for one in a roster."""
    name = tidied_cell(text)
    if not 0 < len(name) <= _LONGEST_CELL or name != without_surrogates(name):
        raise CommandError(f"A name has 1 to {_LONGEST_CELL} characters in UTF-8.")
    return name


def _text(data: bytes) -> str:
    try:
        text = decode_text(data)
    except PuzzleError as error:
        cause = "is over the limit of 1 MiB" if error.code == "too_large" else "is not text"
        raise CommandError(f"The roster {cause}. {_SAVE_AS_UTF8}") from None
    for number, line in enumerate(text.split("\n"), 1):
        if line != without_surrogates(line):
            raise CommandError(
                f"Line {number} of the roster is not in UTF-8, and may be in Windows-1252. "
                + _SAVE_AS_UTF8
            )
    return text


def _wrong_size(count: int) -> CommandError:
    return CommandError(f"A roster has 1 to {MOST_PUPILS} names, and this has {count}.")


def _reasons_to_leave_out(table: Table, ids: Sequence[IdColumn]) -> dict[Row, str]:
    header = [cell.casefold() for cell in table.header if cell]
    is_canvas = "sis login id" in header
    reasons = {}
    for row in table.rows:
        if [cell.casefold() for cell in row.filled] == header:
            reasons[row] = "it repeats the header"
        elif len(row.filled) > 1 and all(map(meaning, row.filled)):
            reasons[row] = "it is a second header"
        elif is_canvas and _CANVAS_TEST_STUDENT.intersection(row.cells):
            reasons[row] = "it is Canvas's test student"

    others = [row for row in table.rows if row not in reasons]
    unidentified = [row for row in others if not any(column.value(row) for column in ids)]
    if len(unidentified) < len(others):
        reasons |= dict.fromkeys(unidentified, "it has no id or e-mail address, and other rows do")
    return reasons


def _only_pupils(table: Table, ids: Sequence[IdColumn]) -> Table:
    reasons = _reasons_to_leave_out(table, ids)
    return replace(table, rows=[row for row in table.rows if row not in reasons])


def _left_out(table: Table, ids: Sequence[IdColumn]) -> list[str]:
    """Names each row that is no pupil."""
    reasons = dict.fromkeys(table.titles, "it is above the header")
    reasons |= _reasons_to_leave_out(table, ids)
    return [
        f"Line {row.line}, {quoted(row.filled[0])}, is left out, because {reason}."
        for row, reason in reasons.items()
    ]


def _telling_apart(table: Table, ids: Sequence[IdColumn]) -> list[IdColumn]:
    """Keeps the columns that tell pupils apart, and refuses a repeat in the one that decides."""
    kept: list[IdColumn] = []
    for column in ids:
        repeats = _repeats(table, column)
        for first, second in repeats:
            # Siblings may share an address, if an id tells them apart.
            if not any(each.value(first) and each.value(second) for each in kept):
                header = quoted(table.header[column.index])
                raise CommandError(
                    f"Lines {first.line} and {second.line} both have {quoted(column.value(first))} "
                    f"as {header}. Give each pupil their own, or choose another --id-column, "
                    "which may be the column of names."
                )
        if table.values(column.index) and not repeats:
            kept.append(column)
    return kept


def _repeats(table: Table, column: IdColumn) -> list[tuple[Row, Row]]:
    seen: dict[str, Row] = {}
    repeats = []
    for row in table.rows:
        value = name_matching.comparable(column.value(row))
        first = seen.setdefault(value, row)
        if value and first is not row:
            repeats.append((first, row))
    return repeats


def _entry(
    table: Table, row: Row, names: Sequence[int], ids: Sequence[IdColumn], passed_on: Sequence[int]
) -> RosterEntry:
    name = tidied_cell(" ".join(row.cell(column) for column in names))
    if not name:
        raise CommandError(f"Line {row.line} of the roster has no name.")
    if len(name) > _LONGEST_CELL:
        raise CommandError(f"The name on line {row.line} is over {_LONGEST_CELL} characters.")
    values = {column.key: column.value(row) for column in ids if column.value(row)}
    if any(len(value) > _LONGEST_CELL for value in values.values()):
        raise CommandError(f"An id on line {row.line} is over {_LONGEST_CELL} characters.")
    columns: dict[str, str] = {}
    if table.header:
        for column in passed_on:
            columns.setdefault(table.header[column], row.cell(column))
    return RosterEntry(name, values, columns)


def _refuse_namesakes(rows: Sequence[Row], entries: Sequence[RosterEntry]) -> None:
    """Refuses two pupils of one name, unless each has an id."""
    seen: dict[str, int] = {}
    for index, entry in enumerate(entries):
        first = seen.setdefault(entry.name.casefold(), index)
        if first != index and not (entry.ids and entries[first].ids):
            raise CommandError(
                f"Lines {rows[first].line} and {rows[index].line} both have {quoted(entry.name)}. "
                "Tell them apart by name, or by a column of ids or e-mail addresses, "
                "which --id-column can name."
            )


def _columns_used(table: Table, names: Sequence[int], ids: Sequence[IdColumn]) -> list[str]:
    if not table.header:
        first = quoted(table.rows[0].cell(0))
        return [f"The roster is read as a list with no header, so {first} is its first pupil."]
    remarks = [f"Names are taken from {listed([table.header[column] for column in names])}."]
    if ids:
        headers = [table.header[column.index] for column in ids]
        remarks.append(f"Pupils are told apart by {listed(headers)}.")
    return remarks
