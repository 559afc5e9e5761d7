"""Ends `solve`, `submit` and `report`: prints and writes the reports, and exits."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn

from puzzledrop.console import Console
from puzzledrop.errors import CommandError
from puzzledrop.report import report_page, safe_files, spreadsheet, terminal
from solver.judging.pairing import Case
from solver.results import Report

_MOST, _MOST_OF_AN_UPLOAD = 10_000, 500


@dataclass(frozen=True)
class Outputs:
    as_json: bool
    csv: Path | None
    html: Path | None
    title: str | None

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.csv, self.html) if path]

    @property
    def takes_stdout(self) -> bool:
        return safe_files.STDOUT in self.files

    def check(self, inputs: Sequence[str | None]) -> None:
        if self.csv and self.html and self.csv.resolve() == self.html.resolve():
            raise CommandError("--csv and --html name the same file.")
        if self.as_json and self.takes_stdout:
            raise CommandError("--json takes standard output, so name a file in place of -.")
        for path in self.files:
            safe_files.check(path, list(filter(None, inputs)))


def deliver(
    reports: Iterable[Report],
    outputs: Outputs,
    console: Console,
    cases: Sequence[Case] | None,
    part: int | None = None,
    only: str | None = None,
) -> NoReturn:
    """Without `cases` there are no files to draw. `only` hides results, but not from the status."""
    statuses: set[int] = set()

    def shown(report: Report) -> Report:
        if report.results or report.no_result or report.has_failures:
            statuses.add(2 if report.no_result else int(report.has_failures))
        kept = tuple(r for r in report.results if only in (None, r.status, r.verdict))
        return replace(report, results=kept)

    def listed(parts: list[Report]) -> Report:
        """Anyone with a link can make a stored result, so none may fill the screen."""
        if cases is not None:
            return Report.join(parts)
        return Report.join(part.abridged(_MOST_OF_AN_UPLOAD) for part in parts).abridged(_MOST)

    def write(parts: list[Report]) -> None:
        if outputs.csv:
            safe_files.replace(outputs.csv, spreadsheet.render(Report.join(parts)))
        if outputs.html:
            text = report_page.render(Report.join(parts), listed(parts), cases, outputs.title)
            safe_files.replace(outputs.html, text)

    reports = map(shown, reports)
    seen: list[Report] = []
    try:
        for report in reports:
            if outputs.files or not outputs.as_json:  # else it holds one report at a time
                seen.append(report)
            if outputs.as_json:
                terminal.print_json(console, report, listed([report]))
    except BrokenPipeError:  # which must not lose the files
        if outputs.files:
            write([*seen, *reports])
        raise
    whole = Report.join(seen)
    try:
        write(seen)
    finally:  # and a file that cannot be written must not hide the results
        if outputs.takes_stdout:
            terminal.print_remarks(console, whole, listed(seen))
        elif not outputs.as_json:
            terminal.print_report(console, whole, listed(seen), part, may_be_bare=not only)
    if not statuses:
        hint = "In a folder or archive, one ends in .in, .txt or has no extension."
        console.warn(f"Found no puzzle. {'No stored result matches.' if cases is None else hint}")
    sys.exit(max(statuses, default=1))
