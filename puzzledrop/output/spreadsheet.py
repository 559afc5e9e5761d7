"""Results as CSV."""

import csv
from pathlib import Path

from handlers import documents
from handlers.documents import Document
from puzzledrop.output.safe_text import printable
from puzzledrop.results import Results

_COLUMNS = (
    *("name", "archive", "status", "puzzle", "answer", "parts", "expected", "verdict"),
    *("code", "message", "line", "column", "notes"),
)
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write(path: Path, results: Results) -> None:
    # Excel needs the byte-order mark to read UTF-8. It splits on semicolons in much of the
    # world, and quoting every text keeps one in a name from starting a cell of its own.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(_COLUMNS)
        writer.writerows(_row(document) for document in results.failures_first())


def _row(document: Document) -> list[str | int]:
    fields = document | document["source"] | document.get("error", {})
    fields["parts"] = " ".join(documents.parts(document)) if "answer" in document else ""
    fields["expected"] = " ".join(document.get("expected", []))
    fields["notes"] = " ".join(document["notes"])
    return [_cell(fields.get(column) or "") for column in _COLUMNS]


def _cell(value: str | int) -> str | int:
    if isinstance(value, int):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
