"""Ends `solve`, `submit` and `report`: prints and writes the results, and exits."""

import sys
from pathlib import Path
from typing import NoReturn

import click

from puzzledrop.inputs import Input
from puzzledrop.output import table, wording
from puzzledrop.output.safe_text import warn
from puzzledrop.results import Results, full_name, is_failure

_ROWS_ON_A_SCREEN = 30
_FAILURES_REPEATED = 5


def finish(
    results: Results, as_json: bool, csv: Path | None, html: Path | None, inputs: list[Input] | None
) -> NoReturn:
    # The files come first, so that a closed pipe cannot lose them; but one that cannot be
    # written must not hide the results. What only one form needs is imported only for it.
    try:
        if csv:
            from puzzledrop.output import spreadsheet

            spreadsheet.write(csv, results)
        if html:
            from puzzledrop.output import page

            page.write(html, results, inputs)
    finally:
        _print(results, as_json)
    sys.exit(results.exit_status())


def _print(results: Results, as_json: bool) -> None:
    documents = results.documents
    as_table = not as_json and len(documents) + len(results.missing) > 1 and documents
    if as_json:
        import json

        for document in documents:
            click.echo(json.dumps(document))
    elif as_table:
        click.echo("\n".join(table.lines(results.failures_first())))
    elif documents and "answer" in documents[0]:
        click.echo(documents[0]["answer"])

    _explain(results, verdicts=not as_table and not as_json)
    if as_table:
        click.echo(f"\n{wording.totals(results)}")
        failures = [full_name(document) for document in documents if is_failure(document)]
        if failures and len(documents) > _ROWS_ON_A_SCREEN:
            more = len(failures) - _FAILURES_REPEATED
            rest = f" and {more} more" if more > 0 else ""
            warn(f"Failed: {', '.join(failures[:_FAILURES_REPEATED])}{rest}")


def _explain(results: Results, verdicts: bool) -> None:
    for entry in results.skipped:
        warn(f"{entry.name}: skipped: {entry.reason}")
    for document in results.documents:
        for note in document["notes"]:
            warn(f"{full_name(document)}: note: {note}")
    for document in results.documents:
        if "error" in document:
            warn(f"{full_name(document)}: {document['error']['code']}: {wording.error(document)}")
        elif verdicts and "verdict" in document:
            compared = f"expected {wording.expected(document)}, got {wording.answer(document)}"
            warn(f"{full_name(document)}: {document['verdict']}: {compared}")
    for line in results.missing:
        warn(f"No result for {line}")
    if not results.documents and not results.missing:
        warn("Found no puzzle. In a folder or archive, one ends in .in, .txt or has no extension.")
