"""Files to cases: which are puzzles, and which hold their answers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from solver import PuzzleError
from solver.files import Entry, File, common_folder
from solver.files.limits import MAX_PUZZLE_BYTES
from solver.judging import roles
from solver.judging.answers import read as read_answer
from solver.judging.roles import Role
from solver.puzzles import detection, registry
from solver.puzzles.puzzle_type import PuzzleType
from solver.results import Skipped

NO_INPUT = "an answer file with no input"
NOT_NAMED = "not named as a puzzle or an answer"


class Case(NamedTuple):
    puzzle: File
    answer: File | None = None


class Batch(NamedTuple):
    cases: tuple[Case, ...]
    skipped: tuple[Skipped, ...]


def pair_files(entries: Sequence[Entry]) -> Batch:
    """The cases keep the order of their puzzles."""
    files = [entry for entry in entries if isinstance(entry, File)]
    skipped = [entry for entry in entries if isinstance(entry, Skipped)]
    # A folder that holds everything says nothing, even if it is called `answers`.
    start = len(common_folder([file.path for file in files]))
    by_role: dict[Role, list[File]] = defaultdict(list)
    for file in files:
        by_role[role_of(file, file.path[start:])].append(file)
    skipped += [Skipped(file.path, NOT_NAMED) for file in by_role[Role.OTHER]]

    puzzles, answers = by_role[Role.PUZZLE], by_role[Role.ANSWER]
    groups: dict[tuple[str, ...], tuple[list[File], list[File]]] = defaultdict(lambda: ([], []))
    for side, members in enumerate((puzzles, answers) if answers else ()):
        for file in members:
            groups[roles.case_name(file.path[start:])][side].append(file)
    paired = [batch for group in groups.values() for batch in _pair(*group)]
    cases = {case.puzzle: case for batch in paired for case in batch.cases}
    skipped += [entry for batch in paired for entry in batch.skipped]
    ordered = tuple(cases.get(file) or Case(file) for file in puzzles)
    return Batch(ordered, tuple(sorted(skipped)))


def role_of(file: File, name: str) -> Role:
    """PUZZLE, ANSWER or OTHER."""
    if file.always_judged:
        return Role.PUZZLE
    role = roles.role(name)
    if role is Role.OTHER and (owners := registry.owners_of(name)):
        is_theirs = file.size <= MAX_PUZZLE_BYTES and holds_a_puzzle(file, owners)
        return Role.PUZZLE if is_theirs else role
    if role is Role.PUZZLE_OR_ANSWER:
        return Role.PUZZLE if holds_a_puzzle(file) else Role.ANSWER
    if role is Role.PUZZLE_OR_OTHER:
        return Role.PUZZLE if holds_a_puzzle(file) else Role.OTHER
    return role


def holds_a_puzzle(file: File, types: Sequence[PuzzleType] = registry.PUZZLES) -> bool:
    """With or without mistakes. One that cannot be read counts, so that it gets a result."""
    if file.size > MAX_PUZZLE_BYTES:
        return True
    try:
        text = detection.read(file.read())
    except PuzzleError as error:
        return error.code not in ("empty", "not_text")
    except OSError:
        return True
    return any(kind.confidence(text) for kind in types)


def holds_an_answer(file: File) -> bool:
    try:
        return detection.is_answer(" ".join(read_answer(file)))
    except PuzzleError:
        return False


def choose(puzzles: Sequence[File], answers: Sequence[File]) -> Batch:
    """Gives these puzzles the one best of these answers, if there is one."""
    answers = list({file.path: file for file in answers}.values())  # one may be named twice
    ranks = [(file.name.endswith(".ans"), roles.is_ans(file.name)) for file in answers]
    highest = max(ranks, default=None)
    best = [file for file, rank in zip(answers, ranks, strict=True) if rank == highest]
    if len(best) > 1:
        return ambiguous(puzzles, answers, f"{len(best)} answer files fit {puzzles[0].path}")
    winner = best[0] if best else None
    reason = f"{winner.path} is used in its place" if winner else ""
    losers = tuple(Skipped(file.path, reason) for file in answers if file is not winner)
    return Batch(tuple(Case(file, winner) for file in puzzles), losers)


def _pair(puzzles: list[File], answers: list[File]) -> Iterator[Batch]:
    """These all have one case's name. Among several puzzles, `NAME.x` belongs to `NAME.y`."""
    if len(puzzles) > 1:
        puzzles_of, answers_of = _by_stem(puzzles), _by_stem(answers)
        for stem in puzzles_of.keys() & answers_of.keys():
            yield choose(puzzles_of.pop(stem), answers_of.pop(stem))
        puzzles = [file for files in puzzles_of.values() for file in files]
        answers = [file for files in answers_of.values() for file in files]
    if not puzzles:
        yield Batch((), tuple(Skipped(file.path, NO_INPUT) for file in answers))
    elif len(puzzles) > 1 and answers:
        cause = f"{answers[0].path} fits {len(puzzles)} puzzles, such as {puzzles[0].path}"
        yield ambiguous(puzzles, answers, cause)
    else:
        yield choose(puzzles, answers)


def ambiguous(puzzles: Iterable[File], answers: Iterable[File], cause: str) -> Batch:
    reason = f"the pairing is ambiguous: {cause}"
    return Batch(
        tuple(Case(file) for file in puzzles),
        tuple(Skipped(file.path, reason) for file in answers),
    )


def _by_stem(files: list[File]) -> dict[str, list[File]]:
    found = defaultdict(list)
    for file in files:
        found[roles.stem(file.path)].append(file)
    return found
