"""Ends `solve`, `submit`, `report` and `wait`: prints their reports and writes their files."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from puzzledrop.console import Console
from puzzledrop.errors import CommandError
from puzzledrop.report import report_page, safe_files, spreadsheet, terminal
from puzzledrop.report.output_kinds import REPORT, RESULTS, Kind
from solver.judging import Case
from solver.model import SOLVERS_FAULTS
from solver.results import Report

# Anyone with a link can make a stored result, so none may fill the screen.
_MOST_LISTED = 10_000
_MOST_LISTED_OF_AN_UPLOAD = 500

_EXIT_OK = 0
_EXIT_FAILURES = 1
_EXIT_NO_RESULT = 2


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

    def check(self, csv_kind: Kind = RESULTS, html_kind: Kind = REPORT) -> None:
        """Raises CommandError if the outputs clash with each other or with a file to keep."""
        if self.csv and self.html and self.csv.resolve() == self.html.resolve():
            raise CommandError("--csv and --html name the same file.")
        if self.as_json and self.takes_stdout:
            raise CommandError("--json takes standard output, so name a file in place of -.")
        if self.csv:
            safe_files.check_output(self.csv, csv_kind)
        if self.html:
            safe_files.check_output(self.html, html_kind)


@dataclass(frozen=True)
class _Received:
    reports: list[Report]  # empty if they were printed as JSON, and no file needs them
    exit_status: int | None  # None if no report had a puzzle


def deliver_reports(
    reports: Iterable[Report],
    outputs: Outputs,
    *,
    cases: Sequence[Case] | None = None,
    part: int | None = None,
    only: str | None = None,
    may_be_bare: bool = True,
    console: Console,
) -> int:
    """Prints and writes the reports, and returns the command's exit status.

    Stored results have no `cases`, and so no files to draw. `only` is a status or a verdict.
    It hides the other results, which still count towards the exit status.
    """
    received = _receive(reports, outputs, cases, only, console)
    whole = Report.join(received.reports)
    listed = _to_list(received.reports, cases)
    try:
        _write_files(whole, listed, outputs, cases)
    finally:  # a file that cannot be written must not hide the results
        if outputs.takes_stdout:
            terminal.print_remarks(whole, listed, console)
        elif not outputs.as_json:
            terminal.print_report(whole, listed, part, may_be_bare, console)

    if received.exit_status is None:
        console.warn(_why_there_is_no_puzzle(cases))
        return _EXIT_FAILURES
    return received.exit_status


def _receive(
    reports: Iterable[Report],
    outputs: Outputs,
    cases: Sequence[Case] | None,
    only: str | None,
    console: Console,
) -> _Received:
    """Takes the reports as they come. JSON is printed at once, so that it needs no memory."""
    are_needed_later = bool(outputs.files) or not outputs.as_json
    remaining = iter(reports)
    kept = []
    statuses = set()
    try:
        for report in remaining:
            status = _exit_status(report)
            if status is not None:
                statuses.add(status)
            shown = _filter(report, only)
            if are_needed_later:
                kept.append(shown)
            if outputs.as_json:
                terminal.print_json(shown, _to_list([shown], cases), console)
    except BrokenPipeError:  # a reader that has had enough must not cost us the files
        if outputs.files:
            kept += [_filter(report, only) for report in remaining]
            _write_files(Report.join(kept), _to_list(kept, cases), outputs, cases)
        raise
    return _Received(reports=kept, exit_status=max(statuses, default=None))


def _exit_status(report: Report) -> int | None:
    codes = {result.error.code for result in report.results if result.error}
    if report.no_result or codes.intersection(SOLVERS_FAULTS):
        return _EXIT_NO_RESULT
    if report.has_failures:
        return _EXIT_FAILURES
    if report.results:
        return _EXIT_OK
    return None


def _filter(report: Report, only: str | None) -> Report:
    if only is None:
        return report
    results = [result for result in report.results if only in (result.status, result.verdict)]
    return replace(report, results=tuple(results))


def _to_list(reports: list[Report], cases: Sequence[Case] | None) -> Report:
    """Gives what a table or a page lists: all of the user's own files, but not all stored ones."""
    if cases is not None:
        return Report.join(reports)
    abridged = [report.abridged(_MOST_LISTED_OF_AN_UPLOAD) for report in reports]
    return Report.join(abridged).abridged(_MOST_LISTED)


def _write_files(
    whole: Report, listed: Report, outputs: Outputs, cases: Sequence[Case] | None
) -> None:
    if outputs.csv:
        safe_files.write_output(outputs.csv, spreadsheet.render(whole))
    if outputs.html:
        safe_files.write_output(
            outputs.html, report_page.render(whole, listed, cases, outputs.title)
        )


def _why_there_is_no_puzzle(cases: Sequence[Case] | None) -> str:
    if cases is None:
        return "Found no puzzle. No stored result matches."
    return "Found no puzzle. In a folder or archive, one ends in .in, .txt or has no extension."
