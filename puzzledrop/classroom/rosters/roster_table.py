"""Splits a roster's text into a header and rows, or into the lines of a plain list."""

import csv
import io
import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from puzzledrop.classroom.rosters.roster_headers import NAMES, has_header_word, is_total, meaning
from puzzledrop.errors import CommandError
from puzzledrop.text import clipped, printable

_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\x1a]")
_DELIMITERS = ",;\t"
_ROWS_TO_FIND_A_HEADER = 20
_MOST_COLUMNS = 1000
_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Row:
    line: int
    cells: tuple[str, ...]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def label(self) -> str:
        """Gives the first cell with a letter, since a row may start with its number."""
        return next((cell for cell in self.cells if any(map(str.isalpha, cell))), self.filled[0])


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]  # empty for a plain list of names
    rows: Sequence[Row]
    titles: Sequence[Row] = ()

    def values(self, column: int) -> list[str]:
        """Lists the column's cells that are not empty."""
        return [row.cell(column) for row in self.rows if row.cell(column)]

    def without(self, rows: Container[Row]) -> "Table":
        return replace(self, rows=[row for row in self.rows if row not in rows])


@dataclass(frozen=True)
class _Candidate:
    """A row that may be the header, if the text is split at this delimiter."""

    delimiter: str
    index: int
    is_asked_for: bool
    weight: int
    width: int


def tidied_cell(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", name)).split())


def quoted(text: str) -> str:
    """Makes a cell fit to stand in a message."""
    return f'"{printable(clipped(text, _LONGEST_QUOTE))}"'


def listed(cells: Sequence[str]) -> str:
    return ", ".join(quoted(cell) for cell in cells if cell)


def split(text: str, asked: Sequence[str]) -> Table:
    """Finds the header by the names in `asked`, or else by those that it knows."""
    text = re.sub(r"(?m)^(?:sep=.|```\w*)$", "", text)  # Excel's hint, and a code fence
    wanted = {tidied_cell(header).casefold() for header in asked}
    try:
        return _several_columns(text, wanted) or _one_column(text, wanted)
    except csv.Error as error:
        raise CommandError(f"The roster is broken CSV: {error}. Check its quotes.") from None


def _rows(text: str, delimiter: str, strict: bool = False) -> Iterator[Row]:
    lines = io.StringIO(re.sub(r'" +$', '"', text, flags=re.MULTILINE))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    for cells in reader:
        row = Row(reader.line_num, tuple(tidied_cell(cell) for cell in cells))
        if row.filled:
            yield row


def _several_columns(text: str, wanted: set[str]) -> Table | None:
    """The header is the row with the most known cells, since a title may have one too."""
    candidates = []
    for delimiter in _DELIMITERS:
        top = list(islice(_rows(text, delimiter), _ROWS_TO_FIND_A_HEADER))
        for index, row in enumerate(top):
            is_asked_for = any(cell.casefold() in wanted for cell in row.filled)
            if len(row.cells) > 1 and (is_asked_for or _may_be_a_header(top, index, text)):
                width = len(row.filled)
                candidates.append(_Candidate(delimiter, index, is_asked_for, _weight(row), width))
    if not candidates:
        return None
    best = max(candidates, key=lambda each: (each.is_asked_for, each.weight, each.width))
    return _table(list(_rows(text, best.delimiter, strict=True)), best.index)


def _weight(row: Row) -> int:
    """Counts the known cells. `name` counts twice, since it is never a title or a role."""
    known = [cell.casefold() for cell in row.filled if meaning(cell)]
    return len(known) + known.count("name")


def _may_be_a_header(rows: Sequence[Row], index: int, text: str) -> bool:
    row = rows[index]
    columns = [column for column, cell in enumerate(row.cells) if meaning(cell) in NAMES]
    if not columns:
        return False
    if len(row.cells) == 2 and ";" in row.cell(1):
        return False  # `Name, Vorname;Klasse` was split at the wrong delimiter
    if _weight(row) > 1:
        return True

    # One known word may be a pupil's role, as in `Ann,Student`, or a part of their name.
    if len(row.filled) == 1 or any("@" in cell for cell in row.cells):
        return False
    if len(row.filled) == 2 and ", ".join(row.filled) in text:
        return False  # `Student, Test` is a name in a plain list
    if any(len(above.filled) >= len(row.filled) for above in rows[:index]):
        return False
    others = [other for other in rows if other.cells != row.cells]
    return not any(other.cell(columns[0]) == row.cell(columns[0]) for other in others)


def _table(rows: Sequence[Row], header_index: int) -> Table:
    header = rows[header_index].cells
    if len(header) > _MOST_COLUMNS:
        raise CommandError(f"The roster has over {_MOST_COLUMNS} columns. Keep the names and ids.")
    body = rows[header_index + 1 :]
    for row in body:
        if any(row.cells[len(header) :]) and not is_total(row.label):
            raise CommandError(
                f"Line {row.line} of the roster has more columns than the header. "
                "Put quotes around a name that has a comma."
            )
    return Table(header, body, titles=rows[:header_index])


def _one_column(text: str, wanted: set[str]) -> Table:
    rows = _lines(text)
    for index, row in enumerate(rows[:_ROWS_TO_FIND_A_HEADER]):
        if row.cell(0).casefold() in wanted:
            return Table(row.cells, rows[index + 1 :], titles=rows[:index])
    if not rows:
        return Table((), rows)
    if _heads_a_list(rows[0].cell(0)):
        return Table(rows[0].cells, rows[1:])
    for row in rows:
        if _heads_a_list(row.cell(0)):
            raise CommandError(
                f"Line {row.line} of the roster, {quoted(row.cell(0))}, looks like a header. "
                "If the names start below it, give it as --name-column. If it is a pupil, put a "
                "line that says `name` at the top."
            )
    others = [row.cell(0) for row in rows[1:] if not is_total(row.cell(0))]
    if _stands_out(rows[0].cell(0), others):
        raise CommandError(
            f"Line {rows[0].line} of the roster, {quoted(rows[0].cell(0))}, may be a header or a "
            "pupil. If it is a header, give it as --name-column. If it is a pupil, put a line "
            "that says `name` above it."
        )
    return Table((), rows)


def _heads_a_list(line: str) -> bool:
    return meaning(line) in NAMES or bool(re.fullmatch(r"(?i)\w+ names?", line))


def _stands_out(first: str, others: Sequence[str]) -> bool:
    """Says whether the first line differs from the rest as a header or a title would."""
    if meaning(first) or first.endswith(":") or first.startswith("#"):
        return True
    if not others:
        return False
    if has_header_word(first) and not has_header_word(others[0]):
        return True  # but `Pupil 1` above `Pupil 2` is a pupil
    if len(others) == 1:
        return False
    if re.search(r"\d", first) and not re.search(r"\d", "".join(others)):
        return True
    if "," not in first and all("," in other for other in others):
        return True
    # An initial, as in `Bob B.`, tells namesakes apart in a list of first names.
    full_names = [other for other in others if re.search(r" \w\w", other)]
    return " " not in first and len(full_names) > len(others) * 3 / 4


def _lines(text: str) -> list[Row]:
    """Takes each line as one cell, so that `Smith, Ann` is one name."""
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        cell = line.strip().strip(_DELIMITERS + " ")  # a spreadsheet's empty columns
        in_quotes = re.fullmatch(r'"((?:[^"]|"")*)"', cell)
        if in_quotes:
            cell = in_quotes[1].replace('""', '"')
        elif re.search(r'[\t;]|,[^\s,]|", ', cell) and not is_total(cell):
            raise _unknown_header(text)
        if tidied_cell(cell):
            rows.append(Row(number, (tidied_cell(cell),)))
    return rows


def _unknown_header(text: str) -> CommandError:
    top: list[Row] = []
    for delimiter in _DELIMITERS:
        top.extend(islice(_rows(text, delimiter), _ROWS_TO_FIND_A_HEADER))
    widest = max(top, key=lambda row: len(row.filled))
    return CommandError(
        f"The roster has several columns, and no `name` among them. Line {widest.line} has "
        f"{listed(widest.cells)}. Say which hold the name with --name-column, once for each. "
        "If that line is a pupil, put a header above it."
    )
