"""The phrases that the terminal and the web page share."""

from collections.abc import Iterable
from dataclasses import dataclass

from puzzledrop.store.drop_keys import readable
from solver.results import Report


@dataclass(frozen=True)
class Remark:
    name: str  # of the file that it is about
    text: str


def unit(report: Report) -> str:
    """Says what one result stands for."""
    return "answer" if any(result.hand_in for result in report.results) else "puzzle"


def totals(report: Report) -> str:
    """Gives, for example, "3 puzzles: 2 solved, 1 rejected"."""
    summary = report.summary()
    noun = unit(report)
    if summary.puzzles != 1:
        noun += "s"
    line = f"{summary.puzzles} {noun}: {summary}"
    if report.no_result:
        line += f", {len(report.no_result)} with no result"
    return line


def cut_off(report: Report, listed: Report) -> str:
    """Says how many files are not listed. It is empty if all are."""
    count = report.entries - listed.entries
    if not count:
        return ""
    return f"{count:,} more files are not listed. --json and --csv give every result."


def group_by_remark(remarks: Iterable[Remark]) -> dict[str, list[str]]:
    """Gives, for each remark's text, the names that it is about."""
    names: dict[str, list[str]] = {}
    for remark in remarks:
        names.setdefault(remark.text, []).append(readable(remark.name))
    return names
