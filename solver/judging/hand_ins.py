"""Many people's answers against one set of puzzles.

People wrap their answers in folders of their own, so here an answer belongs to the puzzle whose
path ends most like its own: `ann/work.zip/out/g1/7.out` answers `tests/g1/7.in`.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from solver.files import Entry, File, common_folder, is_named_as_archive, suffix
from solver.judging import cases, roles, verdicts
from solver.judging.cases import Case
from solver.judging.roles import Role
from solver.results import Rejected, Report, Result, Skipped, Solved

Ending = tuple[str, ...]


@dataclass(frozen=True)
class HandIn:
    name: str
    cases: Mapping[str, Case]  # by the puzzle's path
    skipped: tuple[Skipped, ...]

    def compare(self, result: Result, puzzle: File) -> Report:
        report = verdicts.compare(result, self.cases.get(puzzle.path) or Case(puzzle))
        (result,) = report.results
        if isinstance(result, Solved) and not result.verdict:
            result = replace(result, verdict="missing", expected=())
        return Report((replace(result, hand_in=self.name),), report.skipped)


@dataclass(frozen=True)
class _Puzzles:
    """The puzzles, by each way that their paths end."""

    by_ending: Mapping[Ending, list[File]]
    by_ending_and_stem: Mapping[tuple[Ending, str], list[File]]  # for `A.in` beside `a.in`
    folders: frozenset[str]

    @classmethod
    def of(cls, files: Sequence[File]) -> "_Puzzles":
        start = len(common_folder([file.path for file in files]))
        by_ending, by_both, folders = defaultdict(list), defaultdict(list), set[str]()
        for file in {file.path: file for file in files}.values():
            folders.update(_folder_names(file.path[start:].rpartition("/")[0]))
            for ending in _endings(file.path[start:]):
                by_ending[ending].append(file)
                by_both[ending, _own_stem(file.name)].append(file)
        return cls(dict(by_ending), dict(by_both), frozenset(folders))

    def answered_by(self, name: str) -> tuple[int, list[File]]:
        """How much of the name fits, and the puzzles that it fits."""
        for ending in _endings(name):
            if fitting := self.by_ending.get(ending):
                return len(ending), self.by_ending_and_stem.get((ending, _own_stem(name)), fitting)
        return 0, []

    def are_people(self, folders: Iterable[str]) -> bool:
        """Not if all are like `out/`, or are the puzzles' own, like `sample/` and `secret/`."""
        return not all(self.folders.issuperset(_folder_names(name)) for name in folders)


def pair_files(
    root: str, entries: Sequence[Entry], files: Sequence[File], folders: Sequence[str] = ()
) -> list[HandIn]:
    """Each top folder or archive under `root` is a hand-in, and so are the files beside them.

    `folders` names those that count even if they are empty.
    """
    puzzles = _Puzzles.of(files)
    found = _split(root, entries, puzzles, folders)
    # A whole class may have been zipped with the folder that it was in.
    deeper = common_folder(list(map(_path, entries))).removesuffix("/")
    if len(found) == 1 and len(deeper) > len(root):
        inner = _split(deeper, entries, puzzles, ())
        return inner if _share_a_puzzle(inner) else found
    return found


def _split(
    root: str, entries: Sequence[Entry], puzzles: _Puzzles, folders: Sequence[str]
) -> list[HandIn]:
    groups: dict[str, list[Entry]] = {name: [] for name in folders}
    for entry in entries:
        top, slash, _ = _path(entry).removeprefix(f"{root}/").partition("/")
        groups.setdefault(top if slash or is_named_as_archive(top) else "", []).append(entry)
    own_name, beside = root.rpartition("/")[2], groups.pop("", [])
    each = [_match(name, f"{root}/{name}", groups[name], puzzles) for name in sorted(groups)]
    if not (puzzles.are_people(groups) or _share_a_puzzle(each)):
        return [_match(own_name, root, entries, puzzles)]
    loose = _match(own_name, root, beside, puzzles)
    first, *rest = each
    if loose.cases:
        return [loose, first, *rest]
    return [replace(first, skipped=loose.skipped + first.skipped), *rest]


def _share_a_puzzle(hand_ins: list[HandIn]) -> bool:
    """One person answers a puzzle once, so this shows that folders are different people's."""
    answered = [path for hand_in in hand_ins for path in hand_in.cases]
    return len(set(answered)) < len(answered)


def _match(name: str, folder: str, entries: Sequence[Entry], puzzles: _Puzzles) -> HandIn:
    skipped = [entry for entry in entries if isinstance(entry, Skipped)]
    batches = []
    offers: dict[str, list[tuple[int, File, File]]] = defaultdict(list)
    for file in (entry for entry in entries if isinstance(entry, File)):
        relative = file.path.removeprefix(f"{folder}/")
        if reason := _why_no_answer(file, relative):
            skipped.append(Skipped(file.path, reason))
            continue
        length, fitting = puzzles.answered_by(relative)
        if len(fitting) == 1:
            offers[fitting[0].path].append((length, fitting[0], file))
        elif fitting:
            cause = f"{file.path} fits {len(fitting)} puzzles, such as {fitting[0].path}"
            skipped += cases.ambiguous([], [file], cause).skipped
        else:
            skipped.append(Skipped(file.path, cases.NO_INPUT))

    for offered in offers.values():
        longest = max(length for length, _, _ in offered)
        best = [file for length, _, file in offered if length == longest]
        batches.append(cases.choose([offered[0][1]], best))
        skipped += [Skipped(file.path, cases.NO_INPUT) for n, _, file in offered if n < longest]
    skipped += [entry for batch in batches for entry in batch.skipped]
    found = {case.puzzle.path: case for batch in batches for case in batch.cases}
    return HandIn(name, found, tuple(sorted(skipped)))


def of_one_file(answer: File, files: Sequence[File]) -> HandIn:
    """With only one puzzle, it is that one's answer, whatever their names."""
    folder, _, name = answer.path.rpartition("/")
    if len(files) == 1:
        return HandIn(name, {files[0].path: Case(files[0], answer)}, ())
    return _match(name, folder, [answer], _Puzzles.of(files))


def _why_no_answer(file: File, name: str) -> str | None:
    if file.always_judged:  # an archive that could not be opened
        result = verdicts.solve_file(file)
        return f"it cannot be opened. {result.error if isinstance(result, Rejected) else ''}"
    role = roles.role(name)
    if role is Role.OTHER:
        return cases.NOT_NAMED
    if role is not Role.ANSWER and (suffix(name).lower() == ".in" or cases.holds_a_puzzle(file)):
        return "a puzzle among the answers"
    return None


def _folder_names(path: str) -> Ending:
    return roles.case_name(f"{path}/")


def _endings(path: str) -> list[Ending]:
    """The longest first. `input.txt` has no name of its own, so it also ends with nothing."""
    parts = roles.case_name(path)
    is_nameless = not roles.case_name(path.rpartition("/")[2])
    return [parts[start:] for start in range(len(parts) + is_nameless)][-8:]


def _own_stem(path: str) -> str:
    return roles.stem(path.rpartition("/")[2])


def _path(entry: Entry) -> str:
    return entry.path if isinstance(entry, File) else entry.name
