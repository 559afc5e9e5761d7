"""Reads a class's pupils from a list of names, or from a CSV as a school's system exports it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from puzzledrop.classroom.rosters import left_out, name_matching, roster_columns, roster_table
from puzzledrop.classroom.rosters.roster_columns import IdColumn
from puzzledrop.classroom.rosters.roster_table import Row, Table, listed, quoted, tidied_cell
from puzzledrop.errors import CommandError
from solver import PuzzleError
from solver.reading import decode_text, without_surrogates

MOST_PUPILS = 1000
_MOST_ROWS = 2 * MOST_PUPILS  # some rows are not pupils
_LONGEST_CELL = 200
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx, ods or Numbers; and xls
_SAVE_AS_UTF8 = 'Save it in UTF-8, which in Excel is "CSV UTF-8".'


@dataclass(frozen=True)
class RosterEntry:
    name: str
    ids: Mapping[str, str]  # the decisive one first, keyed "email" or by the casefolded header
    columns: Mapping[str, str]  # the identifying cells by header, for mail merge and grade import
    new_ids: Mapping[str, str] = field(default_factory=dict)  # if only names count. May be blank


@dataclass(frozen=True)
class RosterFile:
    entries: tuple[RosterEntry, ...]
    remarks: tuple[str, ...]  # the rows that were left out, and the columns that were used
    may_lack_a_pupil: bool


def read_roster(
    data: bytes, name_columns: Sequence[str] = (), id_column: str | None = None
) -> RosterFile:
    """Reads the pupils, or raises a `CommandError` that says what to change."""
    table = roster_table.split(_text(data), name_columns)
    if len(table.rows) > _MOST_ROWS:
        raise _wrong_size(len(table.rows))

    omitted = left_out.rows_of_no_pupil(table)
    table = table.without(omitted)
    offered_ids = roster_columns.id_columns(table, id_column)
    required_ids = offered_ids if id_column is None else offered_ids[:1]
    omitted |= left_out.rows_with_no_id(table, required_ids)
    table = table.without(omitted)
    if not table.rows:
        raise _no_pupils(omitted)

    names = roster_columns.name_columns(table, name_columns)
    omitted |= left_out.rows_with_an_odd_name(table, names)
    table = table.without(omitted)
    if not table.rows:
        raise _no_pupils(omitted)
    if len(table.rows) > MOST_PUPILS:
        raise _wrong_size(len(table.rows))

    is_by_name = id_column is not None and offered_ids[0].index in names
    ids = [] if is_by_name else _telling_apart(table, offered_ids)
    described = roster_columns.described_columns(table)
    passed_on = sorted({*names, *described, *(each.index for each in offered_ids)})
    entries = tuple(_entry(table, row, names, ids, passed_on) for row in table.rows)
    if is_by_name:
        unused = [column for column in offered_ids if column.index not in names]
        entries = tuple(
            replace(entry, new_ids=_id_values(row, unused))
            for row, entry in zip(table.rows, entries, strict=True)
        )
    _refuse_namesakes(table.rows, entries)
    remarks = (*left_out.remarks(omitted), *_columns_used(table, names, ids))
    return RosterFile(entries, remarks, any(reason.remedy for reason in omitted.values()))


def checked_name(text: str) -> str:
    """Tidies a name that was typed, under the rules for one in a roster."""
    name = tidied_cell(text)
    if not 0 < len(name) <= _LONGEST_CELL or name != without_surrogates(name):
        raise CommandError(f"A name has 1 to {_LONGEST_CELL} characters in UTF-8.")
    return name


def _text(data: bytes) -> str:
    if data.startswith(_WORKBOOK_STARTS):
        raise CommandError(f"The roster is a workbook. Its sheet must be a CSV. {_SAVE_AS_UTF8}")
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


def _no_pupils(omitted: Mapping[Row, left_out.Reason]) -> CommandError:
    return CommandError(" ".join([str(_wrong_size(0)), *left_out.remarks(omitted)[:1]]))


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
    values = {kind: value for kind, value in _id_values(row, ids).items() if value}
    columns: dict[str, str] = {}
    if table.header:
        for column in passed_on:
            columns.setdefault(table.header[column], row.cell(column))
    return RosterEntry(name, values, columns)


def _id_values(row: Row, ids: Sequence[IdColumn]) -> dict[str, str]:
    values = {column.key: column.value(row) for column in ids}
    if any(len(value) > _LONGEST_CELL for value in values.values()):
        raise CommandError(f"An id on line {row.line} is over {_LONGEST_CELL} characters.")
    return values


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
