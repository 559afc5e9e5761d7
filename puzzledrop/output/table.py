"""Results as plain columns. A line is never wrapped or cut, so it can be searched and copied."""

import click

from handlers.documents import Document
from puzzledrop.output import wording
from puzzledrop.output.safe_text import printable, width
from puzzledrop.results import full_name, outcome

_COLOURS = {"correct": "green", "wrong": "red", "rejected": "red"}
_WIDEST_COLUMN = 72  # one long name should not push every row apart


def lines(documents: list[Document]) -> list[str]:
    rows = [["result", "file", "puzzle", "answer", "expected"]]
    rows += [[printable(cell) for cell in _cells(document)] for document in documents]
    if not any("expected" in document for document in documents):
        rows = [row[:-1] for row in rows]
    widths = [min(max(map(width, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]

    styled = []
    for row in rows:
        cells = [cell + " " * (size - width(cell)) for cell, size in zip(row, widths, strict=True)]
        if colour := _COLOURS.get(row[0]):
            cells[0] = click.style(cells[0], fg=colour)
        styled.append("  ".join(cells).rstrip())
    return [click.style(styled[0], bold=True), *styled[1:]]


def one_line(document: Document) -> str:
    if document["status"] == "archive":
        detail = wording.counts(document["summary"])
    else:
        detail = wording.error(document) or f"{document['puzzle']}  {document['answer']}"
    return printable(f"{document['status']:8}  {full_name(document)}  {detail}")


def _cells(document: Document) -> list[str]:
    return [
        outcome(document),
        full_name(document),
        document.get("puzzle", "-"),
        wording.answer(document),
        wording.expected(document),
    ]
