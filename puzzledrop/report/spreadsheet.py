"""Writes CSV that a spreadsheet opens as it was meant."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from puzzledrop.report.rows import row_of
from puzzledrop.text import clipped, printable
from solver.results import Rejected, Report, Result, Skipped, Solved, failures_first

_COLUMNS = (
    "name",
    "archive",
    "status",
    "puzzle",
    "answer",
    "parts",
    "expected",
    "verdict",
    "code",
    "message",
    "line",
    "column",
    "notes",
    "hand_in",
    "remark",
    "uploaded_at",
)
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_LONGEST_CELL = 32_000  # Excel spills a longer text into further rows
_BYTE_ORDER_MARK = "\ufeff"  # without which Excel does not read UTF-8


def render(report: Report) -> str:
    results = failures_first(report.results)
    files = map(_cells_of_file, report.unchecked_in_no_result())
    return csv_table(_COLUMNS, chain(files, map(_cells, results)))


def csv_table(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    """Gives the rows as CSV. A column that a row lacks is left empty."""
    text = io.StringIO()
    # Excel splits on semicolons in much of the world, and quoting every text keeps one in a
    # name from starting a cell of its own.
    writer = csv.DictWriter(text, columns, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow({column: _safe_cell(column) for column in columns})
    for row in rows:
        writer.writerow({column: _safe_cell(value) for column, value in row.items()})
    return _BYTE_ORDER_MARK + text.getvalue()


def _cells(result: Result) -> dict[str, str | int | None]:
    row = row_of(result)
    cells: dict[str, str | int | None] = {
        "name": result.source.name,
        "archive": result.source.archive,
        "status": result.status,
        "puzzle": row.puzzle,
        "answer": result.answer,
        "parts": " ".join(result.parts) if isinstance(result, Solved) else "",
        "verdict": result.verdict,
        "notes": " ".join(result.notes),
        "hand_in": result.hand_in,
        "remark": row.remark,
        "uploaded_at": result.source.uploaded_at,
    }
    if isinstance(result, Rejected):
        cells["code"] = result.error.code
        cells["message"] = result.error.message
        cells["line"] = result.error.line
        cells["column"] = result.error.column
    elif result.expected:
        cells["expected"] = row.file_says
    return cells


def _cells_of_file(file: Skipped) -> dict[str, str | int | None]:
    return {"name": file.name, "status": "skipped", "verdict": "unchecked", "remark": file.reason}


def _safe_cell(value: object) -> object:
    """Keeps a text from being run as a formula."""
    if not isinstance(value, str):
        return value
    text = clipped(printable(clipped(value, _LONGEST_CELL)), _LONGEST_CELL)
    if text.lstrip().startswith(_FORMULA_STARTS):
        return f"'{text}"
    return text
