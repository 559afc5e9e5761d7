"""Which puzzle each answer file answers.

Every file ends up as a puzzle, as an answer to one, or as skipped. A skipped file that may hold an
answer is `unchecked`, and is named in the cases that it may answer. The steps are:

    roles.sort_out            which files are puzzles, and which are answers
    matching.fitting_puzzles  which puzzles each answer's name fits
    _lone_matches             a lone puzzle takes a lone answer
    left_over                 whether a file that was not used may hold an answer
    unpaired.by_folder        whose results must show such a file
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from solver.files import Entry, File
from solver.files.limits import MAX_ANSWER_BYTES
from solver.judging import matching, roles, unpaired
from solver.judging.answers import reads_as_answer
from solver.judging.cases import Case
from solver.judging.matching import folder_of, grouped
from solver.judging.roles import Role
from solver.results import Skipped

NOT_NAMED = "not named as a puzzle or an answer"
_ADVICE = "Name it like its input"
_MOST_BYTES_OF_A_NOTE = 4 * MAX_ANSWER_BYTES  # an answer's limit is in characters


@dataclass(frozen=True)
class Batch:
    cases: tuple[Case, ...]
    skipped: tuple[Skipped, ...]


def pair_files(entries: Sequence[Entry], reads_any_file: bool = True) -> Batch:
    """Pairs files that hold both the puzzles and their answers. The cases keep their order.

    Unless it `reads_any_file`, one such as `notes.md` is skipped by its name alone.
    """
    role_of = roles.sort_out([entry for entry in entries if isinstance(entry, File)])
    puzzles = {file: file.path for file, role in role_of.items() if role is Role.PUZZLE}
    answers = {file: file.path for file, role in role_of.items() if role is Role.ANSWER}
    others = [file for file, role in role_of.items() if role is Role.OTHER]
    batch = pair(puzzles, answers, _ADVICE)

    skipped = [entry for entry in entries if isinstance(entry, Skipped)]
    skipped += batch.skipped
    for file in others:
        if reads_any_file:
            skipped.append(left_over(file, NOT_NAMED))
        else:
            skipped.append(Skipped(file.path, NOT_NAMED))
    skipped.sort()
    cases = unpaired.by_folder(batch.cases, [entry.name for entry in skipped if entry.unchecked])
    return Batch(tuple(cases), tuple(skipped))


def pair(puzzles: Mapping[File, str], answers: Mapping[File, str], advice: str) -> Batch:
    """Gives each answer to the one puzzle that it fits. Each file pairs by the path given here."""
    puzzle_paths = list(dict.fromkeys(puzzles.values()))
    fits = matching.fitting_puzzles(puzzle_paths, list(dict.fromkeys(answers.values())))
    in_earnest = [path for file, path in answers.items() if path in fits or may_be_an_answer(file)]
    fits |= _lone_matches(puzzle_paths, in_earnest, fits)

    taken = defaultdict(list)
    skipped = []
    for file, path in answers.items():
        fitting = fits.get(path, ())
        if len(fitting) == 1:
            taken[fitting[0]].append(file)
        else:
            skipped.append(_without_a_puzzle(file, fitting, advice))
    cases = [Case(file, tuple(taken.get(path, ()))) for file, path in puzzles.items()]
    return Batch(tuple(cases), tuple(skipped))


def may_be_an_answer(file: File) -> bool:
    """The less its name says so, the more its content must.

    `9.ans` always may, `9.out` if it holds any text, and `notes.md` if it has an answer's form.
    """
    if roles.is_ans(file.name):
        return True
    if roles.role(file.name) in (Role.ANSWER, Role.PUZZLE_OR_ANSWER):
        return reads_as_answer(file)
    if file.size > _MOST_BYTES_OF_A_NOTE or roles.is_source_code(file.name):
        return False
    try:
        return reads_as_answer(file, strictly=True) and not roles.holds_a_puzzle(file)
    except OSError:  # nothing says that it is an answer
        return False


def left_over(file: File, reason: str) -> Skipped:
    """Accounts for a file that is not named as an answer. A `mine.md` that says `238` is one."""
    if roles.is_answer_in_a_document(file.name):
        reason = "it is named as an answer, but is a document. Save it as plain text, or remove it"
        return Skipped(file.path, reason, unchecked=True)
    if may_be_an_answer(file):
        advice = "Name it like its input, with .out at the end, or remove it"
        return Skipped(file.path, f"it reads as an answer. {advice}", unchecked=True)
    return Skipped(file.path, reason)


def _lone_matches(
    puzzles: Sequence[str], answers: Sequence[str], fits: Mapping[str, Sequence[str]]
) -> dict[str, Sequence[str]]:
    """A lone puzzle takes a lone answer, so `map.txt` takes `mine.out`.

    An answer with no case name need only be alone in its folder: `ann/map.txt` takes
    `ann/answer.txt`, whatever lies in `bob/`.
    """
    puzzles_in = grouped(puzzles, folder_of)
    answers_in = grouped(answers, folder_of)
    matches: dict[str, Sequence[str]] = {}
    for folder, (answer, *further) in answers_in.items():
        if further or answer in fits:
            continue
        has_case_name = bool(roles.case_name(answer.rpartition("/")[2]))
        if not has_case_name and len(puzzles_in.get(folder, ())) == 1:
            matches[answer] = puzzles_in[folder]
        elif len(puzzles) == len(answers) == 1 and not _are_of_one_series(puzzles[0], answer):
            matches[answer] = puzzles
    return matches


def _are_of_one_series(puzzle: str, answer: str) -> bool:
    """`case2.out` answers another puzzle than `case1.in`, even if that one is absent."""
    puzzle_series = re.sub("[0-9]+", "#", roles.last_name(puzzle))
    answer_series = re.sub("[0-9]+", "#", roles.last_name(answer))
    return puzzle_series == answer_series


def _without_a_puzzle(file: File, fitting: Sequence[str], advice: str) -> Skipped:
    if not may_be_an_answer(file):
        return Skipped(file.path, "it fits no one puzzle, and reads as no answer")
    which = f"{len(fitting)} puzzles, such as {fitting[0]}" if fitting else "no puzzle"
    return Skipped(file.path, f"it fits {which}. {advice}", unchecked=True)
