"""A report in the terminal: answers and tables on standard output, remarks on standard error."""

from collections.abc import Iterator

from puzzledrop.console import Console
from puzzledrop.errors import CommandError
from puzzledrop.report import table, tallies, wording
from puzzledrop.report.rows import row_of
from puzzledrop.text import printable, some_of
from solver.results import Rejected, Report, Solved, documents, failures_first, is_failure

_ROWS_ON_A_SCREEN = 30
_MOST_ALIKE = 10
_NAMES_OF_A_GROUP = 5


def print_json(console: Console, report: Report, listed: Report) -> None:
    for result in report.results:
        console.print(documents.as_line(result))
    print_remarks(console, report, listed, most_alike=None)


def print_report(
    console: Console, report: Report, listed: Report, part: int | None, may_be_bare: bool
) -> None:
    results = report.results
    is_alone = may_be_bare and len(results) + len(report.no_result) == 1
    if not results or (is_alone and not results[0].hand_in):
        _print_bare(console, report, listed, part)
        return
    console.print("\n".join(table.of_results(console, failures_first(listed.results), part)))
    print_remarks(console, report, listed)
    if groups := tallies.by_group(report):
        console.print("\n" + "\n".join(table.of_tallies(console, groups)))
    console.print(f"\n{wording.totals(report)}")
    failures = [row_of(result).label for result in results if is_failure(result)]
    if failures and len(results) > _ROWS_ON_A_SCREEN and not groups:
        console.warn(f"Failed: {some_of(failures, _NAMES_OF_A_GROUP)}")


def _print_bare(console: Console, report: Report, listed: Report, part: int | None) -> None:
    solved = [result for result in report.results if isinstance(result, Solved)]
    for result in solved:
        if part and part > len(result.parts):
            raise CommandError(f"A {result.puzzle} has no part {part}.")
        console.print(printable(result.parts[part - 1] if part else result.answer))
    print_remarks(console, report, listed)
    for result in solved:
        if result.verdict:
            console.warn(f"{row_of(result).label}: {result.verdict}: {row_of(result).explanation}")


def print_remarks(
    console: Console, report: Report, listed: Report, most_alike: int | None = _MOST_ALIKE
) -> None:
    """Many files with the same remark share one line."""
    for remark, names in wording.alike(dict.fromkeys(_remarks(listed))).items():
        if most_alike and len(names) > most_alike:
            console.warn(f"{some_of(names, _NAMES_OF_A_GROUP)}: {remark}")
        else:
            for name in names:
                console.warn(f"{name}: {remark}")
    for entry in listed.no_result:
        console.warn(f"No result for {entry.name}: {entry.reason}")
    if cut_off := wording.cut_off(report, listed):
        console.warn(cut_off)


def _remarks(report: Report) -> Iterator[tuple[str, str]]:
    for entry in sorted(report.skipped):
        yield entry.name, f"{'unchecked' if entry.unchecked else 'skipped'}: {entry.reason}"
    for result in report.results:
        yield from (
            (row_of(result).label if result.verdict else result.source.path, f"note: {note}")
            for note in result.notes
        )
    for result in report.results:
        if isinstance(result, Rejected):
            yield result.source.path, f"{result.error.code}: {result.error}"
