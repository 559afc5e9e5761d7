"""The phrases that the terminal, the report and the drop page share."""

import re
from collections.abc import Iterable, Sequence

from solver.results import Archive, Document, Report, Solved

# The start of a key that came through the drop page.
DROPPED = re.compile(
    r"(?:.*?/)??drops/(?P<link>[\w-]+)/(?P<visitor>[0-9a-f]{20})/"
    r"(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)-[0-9a-f]{12}/(?:chosen-files\.tar\.gz/)?"
)


def readable(path: str) -> str:
    """A dropped file by its link's name, its time and its own name."""
    found = DROPPED.match(path)
    return found.expand(r"\1, \3-\4-\5 \6:\7:\8 UTC, ") + path[found.end() :] if found else path


def counts(summary: dict[str, int]) -> str:
    parts = [f"{count} {name}" for name, count in summary.items() if count or name == "solved"]
    return ", ".join(parts)


def gist(document: Document) -> str:
    if isinstance(document, Archive):
        return counts(document.report.summary())
    return document.answer if isinstance(document, Solved) else document.error.code


def unit(report: Report) -> str:
    """What one result stands for."""
    return "answer" if any(result.hand_in for result in report.results) else "puzzle"


def totals(report: Report) -> str:
    count = len(report.results)
    lacking = f", {len(report.no_result)} with no result" if report.no_result else ""
    return f"{count} {unit(report)}{'' if count == 1 else 's'}: {counts(report.summary())}{lacking}"


def cut_off(report: Report, listed: Report) -> str:
    count = report.entries - listed.entries
    return f"{count:,} more files are not listed. --json and --csv give every result." * bool(count)


def clipped(text: str, most: int = 300) -> str:
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-most // 2 :]}"


def some_of(names: Sequence[str], most: int) -> str:
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def alike(remarks: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """For each remark, the names that it is about."""
    found: dict[str, list[str]] = {}
    for name, remark in remarks:
        found.setdefault(remark, []).append(readable(name))
    return found
