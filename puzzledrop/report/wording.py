"""The phrases that the terminal, the report and the drop page share."""

from collections.abc import Iterable

from puzzledrop.stack.drop_keys import readable
from solver.results import Report


def unit(report: Report) -> str:
    """What one result stands for."""
    return "answer" if any(result.hand_in for result in report.results) else "puzzle"


def totals(report: Report) -> str:
    count = len(report.results)
    lacking = f", {len(report.no_result)} with no result" if report.no_result else ""
    return f"{count} {unit(report)}{'' if count == 1 else 's'}: {report.summary()}{lacking}"


def cut_off(report: Report, listed: Report) -> str:
    count = report.entries - listed.entries
    return f"{count:,} more files are not listed. --json and --csv give every result." * bool(count)


def alike(remarks: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """For each remark, the names that it is about."""
    found: dict[str, list[str]] = {}
    for name, remark in remarks:
        found.setdefault(remark, []).append(readable(name))
    return found
