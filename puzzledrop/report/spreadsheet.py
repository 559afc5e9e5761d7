"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from puzzledrop.report.rows import Row, row_of
from puzzledrop.text import printable
from solver.results import Report, failures_first

_COLUMNS = (
    *("name", "archive", "status", "puzzle", "answer", "parts", "expected", "verdict"),
    *("code", "message", "line", "column", "notes", "hand_in", "remark", "uploaded_at"),
)
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def render(report: Report) -> str:
    return table(_COLUMNS, (_cells(row_of(result)) for result in failures_first(report.results)))


def table(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    # Excel needs the byte-order mark to read UTF-8. It splits on semicolons in much of the
    # world, and quoting every text keeps one in a name from starting a cell of its own.
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows({name: _cell(value) for name, value in row.items()} for row in rows)
    return "\ufeff" + text.getvalue()


def _cells(row: Row) -> dict[str, str | int | None]:
    result = row.result
    return {
        "name": result.source.name,
        "archive": result.source.archive,
        "status": result.status,
        "puzzle": row.puzzle,
        "answer": result.answer,
        "parts": " ".join(row.parts),
        "expected": row.file_says if getattr(result, "expected", None) else "",
        "verdict": result.verdict,
        **(vars(result.error) if result.error else {}),
        "notes": " ".join(result.notes),
        "hand_in": result.hand_in,
        "remark": row.remark,
        "uploaded_at": result.source.uploaded_at,
    }


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
