"""Counts the results of each folder or hand-in in a batch."""

from collections.abc import Iterable
from dataclasses import dataclass

from puzzledrop.store.drop_keys import DROPPED
from solver.files import common_folder, is_named_as_archive
from solver.judging import grouped
from solver.results import Report, Result, Solved

_USUAL_COLUMNS = ("correct", "wrong", "missing", "rejected")
# These show only if they count something. Each stands before the column that it names.
_RARE_COLUMNS = {"unchecked": "missing", "solved": "rejected", "no result": "rejected"}
_MOST_FOLDERS = 1000  # more would be no overview


@dataclass(frozen=True)
class Tally:
    name: str
    counts: dict[str, int]  # by column


@dataclass(frozen=True)
class Tallies:
    kind: str  # what is counted: a hand-in or a folder
    columns: tuple[str, ...]
    rows: tuple[Tally, ...]

    @property
    def columns_in_use(self) -> list[str]:
        return [column for column in self.columns if any(row.counts[column] for row in self.rows)]


def by_group(report: Report) -> Tallies | None:
    """Gives the tallies, or None if there are no verdicts, or no groups to tell apart."""
    if any(result.hand_in for result in report.results):
        return _tallies("hand-in", _by_hand_in(report), report)
    if not any(result.verdict for result in report.results):
        return None
    groups = _by_folder(report)
    if 1 < len(groups) <= _MOST_FOLDERS:
        return _tallies("folder", groups, report)
    return None


def _tallies(kind: str, groups: dict[str, Report], whole: Report) -> Tallies:
    columns = list(_USUAL_COLUMNS)
    rows = tuple(Tally(name, _counts(groups[name])) for name in sorted(groups))
    for column, place in _RARE_COLUMNS.items():
        if any(row.counts[column] for row in rows):
            columns.insert(columns.index(place), column)
    if _differ_in_parts(whole.results):
        columns.append("right parts")
    return Tallies(kind, tuple(columns), rows)


def _by_hand_in(report: Report) -> dict[str, Report]:
    """What has no result, such as a puzzle that cannot be read, belongs to no hand-in."""
    unchecked = {entry.name: entry for entry in report.unchecked_files}
    groups = {}
    for name, results in grouped(report.results, lambda result: result.hand_in or "").items():
        own = {path for result in results for path in result.unpaired}
        skipped = tuple(unchecked[path] for path in own if path in unchecked)
        groups[name] = Report(tuple(results), skipped)
    return groups


def _by_folder(report: Report) -> dict[str, Report]:
    paths = [result.source.path for result in report.results]
    paths += [entry.name for entry in report.no_result]
    root = common_folder(paths)
    results = grouped(report.results, lambda result: _folder_of(result.source.path, root))
    no_result = grouped(report.no_result, lambda entry: _folder_of(entry.name, root))
    unchecked = grouped(report.unchecked_files, lambda entry: _folder_of(entry.name, root))
    groups = {}
    for name in results.keys() | no_result.keys() | unchecked.keys():
        groups[name] = Report(
            results=tuple(results.get(name, ())),
            skipped=tuple(unchecked.get(name, ())),
            no_result=tuple(no_result.get(name, ())),
        )
    return groups


def _differ_in_parts(results: Iterable[Result]) -> bool:
    """Says whether one puzzle has right answers with fewer and with more of its parts."""
    first_seen: dict[str | None, int] = {}
    for result in results:
        if result.verdict == "correct":
            count = _count_right_parts(result)
            if first_seen.setdefault(result.source.sha256, count) != count:
                return True
    return False


def _count_right_parts(result: Result) -> int:
    if not isinstance(result, Solved) or result.verdict == "unchecked":
        return 0
    parts = range(1, len(result.expected or ()) + 1)
    return sum(result.verdict_on(part) == "correct" for part in parts)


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
    """Each puzzle counts under the word that its row starts with."""
    summary = report.summary()
    return {
        "correct": summary.correct,
        "wrong": summary.wrong,
        "unchecked": summary.unchecked,
        "missing": summary.missing,
        "solved": summary.without_verdict,
        "no result": len(report.no_result),
        "rejected": summary.rejected,
        "right parts": sum(map(_count_right_parts, report.results)),
    }
