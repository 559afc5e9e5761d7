"""Results as plain columns. A line is never wrapped or cut, so it can be searched and copied."""

from collections.abc import Sequence

from puzzledrop.console import Console
from puzzledrop.report import tallies
from puzzledrop.report.rows import Row, row_of
from puzzledrop.stack.drop_keys import readable
from puzzledrop.text import printable, width
from solver.results import Archive, Document, Result, Solved
from solver.results.summary import Summary

_COLOURS = {"correct": "green", "wrong": "red", "rejected": "red", "missing": "yellow"}
_WIDEST_COLUMN = 72  # one long name should not push every row apart


def of_results(console: Console, results: Sequence[Result], part: int | None) -> list[str]:
    texts = list(map(row_of, results))
    columns: dict[str, list[str]] = {
        "result": [row.grade for row in texts],
        "hand-in": [result.hand_in or "" for result in results],
        "file": [readable(result.source.path) for result in results],
        "puzzle": [row.puzzle or "-" for row in texts],
        "answer": [_answer(row, part) for row in texts],
        "file says": [row.file_says for row in texts],
        "remark": [row.remark for row in texts],
    }
    header, *rows = aligned(
        console, [[title, *cells] for title, cells in columns.items() if any(cells)]
    )
    for index, result in enumerate(results):
        if colour := _COLOURS.get(result.grade):
            rows[index] = console.style(result.grade, colour) + rows[index][len(result.grade) :]
    return [header, *rows]


def of_tallies(console: Console, groups: tallies.Tallies) -> list[str]:
    counts = [
        [title, *(f"{row.counts[index]:{len(title)}}" for row in groups.rows)]
        for index, title in enumerate(tallies.COLUMNS)
    ]
    return aligned(console, [[groups.kind, *(row.name for row in groups.rows)], *counts])


def one_line(document: Document, summary: Summary) -> str:
    if isinstance(document, Archive):
        detail = str(summary)
    elif isinstance(document, Solved):
        detail = f"{document.puzzle}  {document.answer}"
    else:
        detail = str(document.error)
    return printable(f"{document.status:8}  {readable(document.source.path)}  {detail}")


def aligned(console: Console, columns: list[list[str]]) -> list[str]:
    padded = []
    for column in columns:
        cells = list(map(printable, column))
        size = min(max(map(width, cells)), _WIDEST_COLUMN)
        padded.append([cell + " " * (size - width(cell)) for cell in cells])
    header, *rows = ("  ".join(row).rstrip() for row in zip(*padded, strict=True))
    return [console.style(header, bold=True), *rows]


def _answer(row: Row, part: int | None) -> str:
    if part and row.parts and not row.file_says:
        return " ".join(row.parts[part - 1 : part]) or "-"
    return row.answer
