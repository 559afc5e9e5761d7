"""Which puzzle each answer file answers.

Every file ends up as a puzzle, as an answer to one, or as skipped. A skipped file that may hold an
answer is `unchecked`, and is named in the cases that it may answer. The steps are:

    roles.sort_out            which files are puzzles, and which are answers
    matching.fitting_puzzles  which puzzles each answer's name fits
    unpaired.settle           what becomes of the answers that fit no one puzzle
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeVar

from solver.files import Entry, File, common_folder, is_named_as_marker
from solver.judging.answers import A_PROGRAM, is_a_program
from solver.judging.pairing import matching, roles, unpaired
from solver.judging.pairing.cases import Batch, Case
from solver.judging.pairing.roles import Role
from solver.results import Skipped

SomeEntry = TypeVar("SomeEntry", bound=Entry)

NOT_NAMED = "not named as a puzzle or an answer"
NAMING_ADVICE = "Name it like its input"


def pair_batch(paths: Mapping[Entry, str]) -> Batch:
    """Pairs files that hold both the puzzles and their answers. The cases keep their order.

    The batch's root is the folder that holds all the paths, and nothing above it counts.
    """
    names = below_root({_unless_a_marker(entry): path for entry, path in paths.items()})
    role_of = roles.sort_out({file: name for file, name in names.items() if isinstance(file, File)})
    puzzles = {}
    others: dict[Entry, str] = {}
    for entry, name in names.items():
        if isinstance(entry, Skipped) or role_of[entry] is Role.ANSWER:
            others[entry] = name
        elif role_of[entry] is Role.PUZZLE:
            puzzles[entry] = name
        else:
            others[left_over(entry, NOT_NAMED)] = name
    return pair_answers(puzzles, others, is_one_persons=False)


def below_root(paths: Mapping[SomeEntry, str]) -> dict[SomeEntry, str]:
    """An empty folder or a dead link does not move the root, since a bucket would lack it."""
    root = common_folder([path for entry, path in paths.items() if not _is_harmless(entry)])
    return {entry: path.removeprefix(root) for entry, path in paths.items()}


def pair_answers(
    puzzles: Mapping[File, str], others: Mapping[Entry, str], is_one_persons: bool
) -> Batch:
    """Gives each of the `others` that is a file to the one puzzle that its name fits."""
    answer_names = {file: name for file, name in others.items() if isinstance(file, File)}
    fits = matching.fitting_puzzles(set(puzzles.values()), set(answer_names.values()))
    advice = (
        f"{NAMING_ADVICE}, or say whose it is with --hand-in" if is_one_persons else NAMING_ADVICE
    )

    taken = defaultdict(list)
    skipped = [entry for entry in others if isinstance(entry, Skipped)]
    strays = [unpaired.Stray(entry, others[entry]) for entry in skipped if entry.unchecked]
    for file, name in answer_names.items():
        fitting = fits.get(name, ())
        if len(fitting) == 1:
            taken[fitting[0]].append(file)
        elif is_a_program(file):
            skipped.append(Skipped(file.path, A_PROGRAM))
        else:
            which = f"{len(fitting)} puzzles, such as {fitting[0]}" if fitting else "no puzzle"
            entry = Skipped(file.path, f"it fits {which}. {advice}", unchecked=True)
            strays.append(unpaired.Stray(entry, name, None if fitting else file))

    cases = {Case(file, tuple(taken.get(name, ()))): name for file, name in puzzles.items()}
    settled, unchecked = unpaired.settle(cases, strays, is_one_persons)
    names = {entry.path: name for entry, name in (*puzzles.items(), *others.items())}
    return Batch(tuple(settled), tuple(sorted([*filter(_is_harmless, skipped), *unchecked])), names)


def left_over(file: File, reason: str) -> Skipped:
    """Accounts for a file that is not named as an answer. A `mine.md` that says `238` is one."""
    if roles.is_answer_in_another_format(file.name):
        reason = "it is named as an answer, but has another ending. Save it as text in a .out file"
        return Skipped(file.path, reason, unchecked=True)
    if roles.is_stray_answer(file):
        reason = f"it reads as an answer. {NAMING_ADVICE}, with .out at the end, or remove it"
        return Skipped(file.path, reason, unchecked=True)
    return Skipped(file.path, reason)


def _unless_a_marker(entry: Entry) -> Entry:
    is_empty = isinstance(entry, File) and not entry.size and not entry.always_judged
    if is_empty and is_named_as_marker(entry.name):
        return Skipped(entry.path, "an empty marker")
    return entry


def _is_harmless(entry: Entry) -> bool:
    return isinstance(entry, Skipped) and not entry.unchecked
