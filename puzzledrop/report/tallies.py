"""What a batch comes to: the counts of each folder or hand-in, and its most common mistakes."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from puzzledrop.report.rows import row_of
from puzzledrop.stack.drop_keys import DROPPED
from solver.files import common_folder, is_named_as_archive
from solver.results import Report, Result, Solved

COLUMNS = ("correct", "wrong", "missing", "rejected")
_MOST_FOLDERS = 1000  # more would be no overview


@dataclass(frozen=True)
class Tally:
    name: str
    counts: tuple[int, ...]  # as in COLUMNS


@dataclass(frozen=True)
class Tallies:
    kind: str  # what is counted: a hand-in or a folder
    rows: tuple[Tally, ...]


@dataclass(frozen=True)
class HardCase:
    name: str
    answer: str
    wrong: int
    checked: int
    mistakes: tuple[tuple[str, int], ...]  # what the files say, and how many say it


def by_group(report: Report) -> Tallies | None:
    """None where there are no verdicts, or nothing to tell apart."""
    results = report.results
    if any(result.hand_in for result in results):
        return _tally("hand-in", _grades(report))
    if not any(isinstance(result, Solved) and result.verdict for result in results):
        return None
    tallies = _tally("folder", _grades(report))
    return tallies if 1 < len(tallies.rows) <= _MOST_FOLDERS else None


def hardest(report: Report, most: int) -> list[HardCase]:
    """The same puzzle, anywhere, is one case. A person counts once, however often they tried."""
    checked: dict[str, list[Solved]] = defaultdict(list)
    for result in report.results:
        if isinstance(result, Solved) and result.verdict in ("correct", "wrong"):
            checked[result.source.sha256 or result.source.path].append(result)
    found = []
    for results in checked.values():
        wrong = [result for result in results if result.verdict == "wrong"]
        if wrong and (people := len(set(map(_person, results)))) > 1:
            first = max(wrong, key=lambda result: len(result.expected or ()))
            name = first.source.name if first.hand_in else first.source.name.rpartition("/")[2]
            sayings = sorted({(row_of(each).file_says, _person(each)) for each in wrong})
            said = tuple(Counter(text for text, _ in sayings).most_common(3))
            mistaken = len(set(map(_person, wrong)))
            found.append(HardCase(name, row_of(first).answer, mistaken, people, said))
    return sorted(found, key=lambda case: (-case.wrong, case.name))[:most]


def _person(result: Result) -> str:
    """A hand-in, a visitor of the page, or else a folder. A visitor may drop a class's folders."""
    folder = result.source.path.rpartition("/")[0] + "/"
    if dropped := DROPPED.match(folder):
        return dropped["visitor"] + result.source.name.removeprefix(folder).rpartition("/")[0]
    return result.hand_in or folder


def _grades(report: Report) -> list[tuple[str, str]]:
    """Each group's name with one grade. A puzzle with no answer file counts as missing."""
    paths = [item.source.path for item in report.results] + [item.name for item in report.no_result]
    root = common_folder(paths)

    def group(path: str) -> str:
        if (dropped := DROPPED.match(path)) and not DROPPED.match(root):
            return dropped["link"]
        top, slash, _ = path.removeprefix(root).partition("/")
        return top if slash or is_named_as_archive(top) else "."

    def grade(result: Result) -> str:
        return "missing" if result.grade == "solved" else result.grade

    found = [(item.hand_in or group(item.source.path), grade(item)) for item in report.results]
    has_hand_ins = any(result.hand_in for result in report.results)
    return found + [(group(item.name), "missing") for item in report.no_result if not has_hand_ins]


def _tally(kind: str, grades: list[tuple[str, str]]) -> Tallies:
    counts = Counter(grades)
    names = sorted({name for name, _ in grades})
    return Tallies(kind, tuple(Tally(n, tuple(counts[n, c] for c in COLUMNS)) for n in names))
