"""Prints a report: answers and tables on standard output, and remarks on standard error.

Each function counts all of `report`, and names only what is in `listed`, which may be abridged.
"""

from puzzledrop.console import Console
from puzzledrop.errors import CommandError
from puzzledrop.report import table, tallies, wording
from puzzledrop.report.rows import row_of
from puzzledrop.report.wording import Remark
from puzzledrop.text import printable, some_of
from solver.results import Rejected, Report, Solved, documents, failures_first, is_failure

_ROWS_ON_A_SCREEN = 30
_MOST_LINES_FOR_A_REMARK = 10
_MOST_NAMES_ON_A_LINE = 5


def print_json(report: Report, listed: Report, console: Console) -> None:
    for result in report.results:
        console.print(documents.as_line(result))
    _print_remarks(report, listed, may_share_lines=False, console=console)


def print_report(
    report: Report, listed: Report, part: int | None, may_be_bare: bool, console: Console
) -> None:
    """Prints a table or, if that is allowed, the bare answer of a single puzzle."""
    if not report.results or (may_be_bare and _is_a_single_puzzle(report)):
        _print_bare(report, listed, part, console)
    else:
        _print_table(report, listed, part, console)


def print_remarks(report: Report, listed: Report, console: Console) -> None:
    """Prints the remarks alone. Many files with the same remark share one line."""
    _print_remarks(report, listed, may_share_lines=True, console=console)


def _is_a_single_puzzle(report: Report) -> bool:
    return len(report.results) == 1 and not report.no_result and not report.results[0].hand_in


def _print_bare(report: Report, listed: Report, part: int | None, console: Console) -> None:
    solved = [result for result in report.results if isinstance(result, Solved)]
    for result in solved:
        lines = _bare_answer(result, part).expandtabs().rstrip().split("\n")
        console.print("\n".join(map(printable, lines)))
    print_remarks(report, listed, console)
    for result in solved:
        if result.verdict:
            row = row_of(result)
            console.warn(f"{row.label}: {result.verdict}: {row.explanation}")


def _bare_answer(result: Solved, part: int | None) -> str:
    if not part:
        return result.answer
    if part > len(result.parts):
        raise CommandError(f"A {result.puzzle} has no part {part}.")
    return result.parts[part - 1]


def _print_table(report: Report, listed: Report, part: int | None, console: Console) -> None:
    lines = table.of_results(failures_first(listed.results), part, console)
    console.print("\n".join(lines))
    print_remarks(report, listed, console)

    groups = tallies.by_group(report)
    if groups:
        console.print("")
        console.print("\n".join(table.of_tallies(groups, console)))
    console.print("")
    console.print(wording.totals(report))

    # The failures are at the top of the table, which has scrolled away.
    if len(report.results) > _ROWS_ON_A_SCREEN and not groups:
        failures = [row_of(result).label for result in report.results if is_failure(result)]
        if failures:
            console.warn(f"Failed: {some_of(failures, _MOST_NAMES_ON_A_LINE)}")


def _print_remarks(report: Report, listed: Report, may_share_lines: bool, console: Console) -> None:
    remarks = dict.fromkeys(_remarks(listed))  # each hand-in repeats its puzzle's remarks
    for text, names in wording.group_by_remark(remarks).items():
        if may_share_lines and len(names) > _MOST_LINES_FOR_A_REMARK:
            console.warn(f"{some_of(names, _MOST_NAMES_ON_A_LINE)}: {text}")
        else:
            for name in names:
                console.warn(f"{name}: {text}")

    for entry in listed.no_result:
        console.warn(f"No result for {entry.name}: {entry.reason}")
    cut_off = wording.cut_off(report, listed)
    if cut_off:
        console.warn(cut_off)


def _remarks(report: Report) -> list[Remark]:
    """Lists the skipped files, then the notes, and then the errors."""
    remarks = []
    for entry in sorted(report.skipped):
        kind = "unchecked" if entry.unchecked else "skipped"
        remarks.append(Remark(entry.name, f"{kind}: {entry.reason}"))
    for result in report.results:
        for note in result.notes:
            name = row_of(result).label if result.verdict else result.source.path
            remarks.append(Remark(name, f"note: {note}"))
    for result in report.results:
        if isinstance(result, Rejected):
            remarks.append(Remark(result.source.path, f"{result.error.code}: {result.error}"))
    return remarks
