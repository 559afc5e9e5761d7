"""Chooses the columns of a roster that hold the name, and those that tell pupils apart."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from puzzledrop.classroom.rosters.roster_headers import Meaning, is_other_topic, meaning
from puzzledrop.classroom.rosters.roster_table import Row, Table, listed, quoted, tidied_cell
from puzzledrop.errors import CommandError

_NO_ID = re.compile(r"(?i)[-\u2013\u2014?.]*|#?n/a|none|null|tbd|unknown")


@dataclass(frozen=True)
class IdColumn:
    index: int
    key: str

    def value(self, row: Row) -> str:
        cell = row.cell(self.index)
        if _NO_ID.fullmatch(cell):
            return ""
        if self.key == "email":
            return cell.casefold()
        return re.sub(r"^(\d+)\.0$", r"\1", cell)  # pandas writes 12 as 12.0 in a column with gaps


def name_columns(table: Table, asked: Sequence[str]) -> list[int]:
    if asked:
        return [_named(table, header, "--name-column") for header in asked]
    if len(table.header) <= 1:
        return [0]
    if _is_github_classroom(table):
        return _headed(table, "identifier")[:1]
    full = _with_words(table, Meaning.FULL_NAME)
    name = _with_words(table, Meaning.NAME)
    first = _meaning(table, Meaning.FIRST_NAME)
    last = _meaning(table, Meaning.LAST_NAME)
    surnames = {table.header[column].casefold() for column in last}
    has_surname = 0 < len(last) == len(surnames)  # a Spanish roster may have two
    if len(first) == 1 and has_surname:
        return first + last
    if len(name) == 1 and not first and has_surname:
        if _is_whole_name(table, name[0], last[-1]):
            return name
        return name + last
    if len(name) == 1 and len(first) == 1 and not last:
        if _is_whole_name(table, name[0], first[0]):
            return name
        return first + name
    if len(full) == 1 and not name:
        return full
    if len(full) == len(name) == 1 and _are_equal(table, full[0], name[0]):
        return full  # as in a file of links
    if len(name) == 1 and not (full or first or last) and not _may_be_half(table, name[0]):
        return name
    raise CommandError(
        f"It is not clear which of the roster's columns hold the whole name: "
        f"{listed(table.header)}. Say which with --name-column, once for each."
    )


def id_columns(table: Table, asked: str | None) -> list[IdColumn]:
    """Lists the columns that are headed as ids or addresses, the decisive one first."""
    columns = _meaning(table, Meaning.ID)
    if _is_github_classroom(table):
        columns += _headed(table, "identifier")  # a pupil may not have an account yet
    emails = (_meaning(table, Meaning.EMAIL) or _addresses(table))[:1]
    columns += emails
    if asked is not None:
        columns.insert(0, _named(table, asked, "--id-column"))
    by_key: dict[str, IdColumn] = {}
    for column in columns:
        key = "email" if column in emails else table.header[column].casefold()
        by_key.setdefault(key, IdColumn(column, key))
    return list(by_key.values())


def described_columns(table: Table) -> list[int]:
    """Lists the columns whose header says who a pupil is, which a grade's never does."""
    return [column for column, header in enumerate(table.header) if meaning(header)]


def _named(table: Table, header: str, option: str) -> int:
    columns = _headed(table, tidied_cell(header).casefold())
    if len(columns) == 1:
        return columns[0]
    if columns:
        raise CommandError(f"The roster has several columns {quoted(header)}. Rename all but one.")
    found = f"Its columns are {listed(table.header)}." if table.header else "It has no header."
    raise CommandError(f"The roster has no column {quoted(header)} for {option}. {found}")


def _headed(table: Table, header: str) -> list[int]:
    return [column for column, cell in enumerate(table.header) if cell.casefold() == header]


def _meaning(table: Table, wanted: Meaning) -> list[int]:
    return [column for column, cell in enumerate(table.header) if meaning(cell) is wanted]


def _with_words(table: Table, wanted: Meaning) -> list[int]:
    """Leaves out a column such as a `Student` that holds only numbers."""
    columns = []
    for column in _meaning(table, wanted):
        values = table.values(column)
        if not values or not all(value.isdigit() for value in values):
            columns.append(column)
    return columns


def _is_github_classroom(table: Table) -> bool:
    return bool(_headed(table, "identifier") and _headed(table, "github_username"))


def _is_whole_name(table: Table, name: int, half: int) -> bool:
    """Says whether most cells of `Name` hold the other column's half already, and more."""
    whole = 0
    for row in table.rows:
        words = set(row.cell(name).replace(",", " ").split())
        if set(row.cell(half).split()) < words and row.cell(half):
            whole += 1
    return whole > len(table.values(half)) / 2


def _are_equal(table: Table, column: int, other: int) -> bool:
    return all(row.cell(column) == row.cell(other) for row in table.rows)


def _may_be_half(table: Table, name: int) -> bool:
    """Says whether the names are single words, and an unknown column could hold the rest."""
    names = table.values(name)
    if sum(" " in each for each in names) > len(names) / 2:
        return False
    for column, header in enumerate(table.header):
        is_unknown = meaning(header) is None and not is_other_topic(header)
        if is_unknown and any(map(_could_be_a_name, table.values(column))):
            return True
    return False


def _could_be_a_name(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not re.search(r"[\d@]", cell)


def _addresses(table: Table) -> list[int]:
    """Finds columns that give every row an e-mail address of its own, under any other header."""
    columns = []
    for column, header in enumerate(table.header):
        if is_other_topic(header):
            continue
        cells = table.values(column)
        addresses = {cell.casefold() for cell in cells if re.fullmatch(r"[^\s@]+@[^\s@]+", cell)}
        if len(addresses) == len(table.rows):
            columns.append(column)
    return columns
