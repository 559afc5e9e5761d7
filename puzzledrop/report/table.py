"""Lays out plain columns. A line is never wrapped or cut, so it can be searched and copied."""

from collections.abc import Sequence

from puzzledrop.console import Console
from puzzledrop.report import tallies
from puzzledrop.report.rows import Row, in_brief, row_of
from puzzledrop.store.drop_keys import readable
from puzzledrop.text import printable, width
from solver.results import Archive, Document, Result, Solved, Summary

_COLOURS = {
    "correct": "green",
    "wrong": "red",
    "rejected": "red",
    "missing": "yellow",
    "unchecked": "yellow",
}
_WIDEST_COLUMN = 72  # one long name should not push every row apart


def of_results(results: Sequence[Result], part: int | None, console: Console) -> list[str]:
    """Gives a header and a line for each result. A column with nothing in it is left out."""
    rows = [row_of(result) for result in results]
    cells_by_title: dict[str, list[str]] = {
        "result": [row.grade for row in rows],
        "hand-in": [result.hand_in or "" for result in results],
        "file": [readable(result.source.path) for result in results],
        "puzzle": [row.puzzle or "-" for row in rows],
        "answer": [_answer(row, part) for row in rows],
        "file says": [row.file_says for row in rows],
        "remark": [row.remark for row in rows],
    }
    columns = [[title, *cells] for title, cells in cells_by_title.items() if any(cells)]
    header, *lines = aligned_columns(columns, console)
    coloured = [_colour(line, row.grade, console) for line, row in zip(lines, rows, strict=True)]
    return [header, *coloured]


def of_tallies(groups: tallies.Tallies, console: Console) -> list[str]:
    columns = [[groups.kind, *(tally.name for tally in groups.rows)]]
    for title in groups.columns:
        counts = [str(tally.counts[title]).rjust(len(title)) for tally in groups.rows]
        columns.append([title, *counts])
    return aligned_columns(columns, console)


def document_line(document: Document, summary: Summary) -> str:
    if isinstance(document, Archive):
        detail = str(summary)
    elif isinstance(document, Solved):
        detail = f"{document.puzzle}  {in_brief(document.answer)}"
    else:
        detail = str(document.error)
    return printable(f"{document.status:8}  {readable(document.source.path)}  {detail}")


def aligned_columns(columns: list[list[str]], console: Console) -> list[str]:
    """Turns columns, each with its title first, into lines."""
    padded = [_pad(column) for column in columns]
    header, *lines = ["  ".join(cells).rstrip() for cells in zip(*padded, strict=True)]
    return [console.style(header, bold=True), *lines]


def _pad(column: list[str]) -> list[str]:
    cells = [printable(cell) for cell in column]
    widest = max(width(cell) for cell in cells)
    column_width = min(widest, _WIDEST_COLUMN)
    return [cell + " " * (column_width - width(cell)) for cell in cells]


def _colour(line: str, grade: str, console: Console) -> str:
    """Colours the grade, which is the line's first word."""
    if grade not in _COLOURS:
        return line
    return console.style(grade, _COLOURS[grade]) + line.removeprefix(grade)


def _answer(row: Row, part: int | None) -> str:
    """Gives the part that was asked for, unless the answer stands beside what a file says."""
    if not part or not row.parts or row.file_says:
        return row.answer
    if part > len(row.parts):
        return "-"
    return row.parts[part - 1] or "-"
