"""Counts the results of each folder or hand-in in a batch."""

from collections import defaultdict
from dataclasses import dataclass

from puzzledrop.stack.drop_keys import DROPPED
from solver.files import common_folder, is_named_as_archive
from solver.results import NoResult, Report, Result

COLUMNS = ("correct", "wrong", "unchecked", "missing", "rejected")
_MOST_FOLDERS = 1000  # more would be no overview


@dataclass(frozen=True)
class Tally:
    name: str
    counts: dict[str, int]  # for each of COLUMNS


@dataclass(frozen=True)
class Tallies:
    kind: str  # what is counted: a hand-in or a folder
    rows: tuple[Tally, ...]

    @property
    def columns_in_use(self) -> list[str]:
        return [column for column in COLUMNS if any(row.counts[column] for row in self.rows)]


def by_group(report: Report) -> Tallies | None:
    """Gives the tallies, or None if there are no verdicts, or no groups to tell apart."""
    if any(result.hand_in for result in report.results):
        # What has no result belongs to no hand-in.
        return Tallies("hand-in", _tally_groups(report, counts_no_result=False))
    if not any(result.verdict for result in report.results):
        return None
    rows = _tally_groups(report, counts_no_result=True)
    if 1 < len(rows) <= _MOST_FOLDERS:
        return Tallies("folder", rows)
    return None


def _tally_groups(report: Report, counts_no_result: bool) -> tuple[Tally, ...]:
    paths = [result.source.path for result in report.results]
    paths += [entry.name for entry in report.no_result]
    root = common_folder(paths)

    results: dict[str, list[Result]] = defaultdict(list)
    for result in report.results:
        group = result.hand_in or _folder_of(result.source.path, root)
        results[group].append(result)

    no_result: dict[str, list[NoResult]] = defaultdict(list)
    if counts_no_result:
        for entry in report.no_result:
            no_result[_folder_of(entry.name, root)].append(entry)

    rows = []
    for group in sorted(results.keys() | no_result.keys()):
        of_group = Report(results=tuple(results[group]), no_result=tuple(no_result[group]))
        rows.append(Tally(group, _counts(of_group)))
    return tuple(rows)


def _folder_of(path: str, root: str) -> str:
    """Gives the path's top folder or archive below the root, or the link that it came through."""
    dropped = DROPPED.match(path)
    if dropped and not DROPPED.match(root):
        return dropped["link"]
    top, slash, _ = path.removeprefix(root).partition("/")
    if slash or is_named_as_archive(top):
        return top
    return "."


def _counts(report: Report) -> dict[str, int]:
    """A puzzle with no answer file counts as missing here, and so does one with no result."""
    summary = report.summary()
    return {
        "correct": summary.correct,
        "wrong": summary.wrong,
        "unchecked": summary.unchecked,
        "missing": summary.without_verdict + len(report.no_result),
        "rejected": summary.rejected,
    }
