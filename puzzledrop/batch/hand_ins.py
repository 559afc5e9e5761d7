"""Many people's answers against one set of puzzles."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from puzzledrop.batch import owners, people_folders
from puzzledrop.batch.owners import NOBODY, Owned
from solver.files import Entry, File, common_folder, is_named_as_archive
from solver.judging import cases, pairing, roles, unpaired, verdicts
from solver.judging.cases import Case
from solver.judging.roles import Role
from solver.results import Report, Result, Skipped, Solved

_ADVICE = "Name it like its input, or say whose it is with --hand-in"
_COPIED = "The only answer is an .ans file, which may be a copy of the key."


@dataclass(frozen=True)
class HandIn:
    name: str
    cases: Mapping[File, Case]  # by puzzle
    skipped: tuple[Skipped, ...] = ()


@dataclass(frozen=True)
class Reading:
    """How a folder or archive was divided into hand-ins."""

    hand_ins: tuple[HandIn, ...]
    # The hand-ins' skipped files, and those of nobody. A doubtful export is itself unchecked.
    skipped: tuple[Skipped, ...] = ()


def pair_hand_ins(
    root: str, entries: Sequence[Entry], files: Sequence[File], layout: str | None
) -> Reading:
    """Divides the entries under `root` among people, and pairs them with the puzzles' `files`."""
    shared_folder = common_folder([file.path for file in files])
    puzzles = {file: file.path[len(shared_folder) :] for file in files}
    paths = {entry: entry.path.removeprefix(f"{root}/") for entry in entries}
    case_names = set(map(roles.last_name, puzzles.values()))
    layout = layout or owners.platform_of(paths, case_names)
    if layout:
        owned = owners.divide(paths, layout, case_names)
        return _pair_each(root, owned, puzzles, loose_files_answer=layout == "depth=0")

    division = people_folders.divide(paths, puzzles)
    reading = _pair_each(root, division.owned, puzzles, loose_files_answer=True)
    cases_of_each = [list(hand_in.cases.values()) for hand_in in reading.hand_ins]
    if not people_folders.is_doubtful(division, cases_of_each):
        return reading
    doubt = _describe_doubt(reading.hand_ins, division.depth, owners.may_be_teams(paths.values()))
    return replace(reading, skipped=(Skipped(root, doubt, unchecked=True), *reading.skipped))


def _pair_each(
    root: str, owned: Owned, puzzles: Mapping[File, str], loose_files_answer: bool
) -> Reading:
    """Loose files that may be answers are a hand-in under the root's name."""
    hand_ins = [_pair(name, owned[name], puzzles) for name in sorted(owned) if name != NOBODY]
    root_name = root.rpartition("/")[2]
    loose = _pair(root_name, owned.get(NOBODY, {}), puzzles if loose_files_answer else {})
    skipped = list(loose.skipped)
    for hand_in in hand_ins:
        skipped += hand_in.skipped
    if any(case.answers for case in loose.cases.values()):
        hand_ins.insert(0, loose)
    elif not hand_ins or any(entry.unchecked for entry in loose.skipped):
        unanswered = [Case(file) for file in puzzles]
        hand_ins.insert(0, _hand_in(root_name, unanswered, loose.skipped))
    return Reading(tuple(hand_ins), tuple(skipped))


def _describe_doubt(hand_ins: Sequence[HandIn], depth: int, may_be_teams: bool) -> str:
    names = ", ".join(hand_in.name for hand_in in hand_ins[:3])
    if len(hand_ins) > 3:
        names += ", ..."
    sentences = [f"it was read as the work of {names}, which is a guess"]
    if may_be_teams:
        sentences.append("For an export from Teams, pass --hand-in teams")
    sentences.append(f"If the guess is right, pass --hand-in depth={depth}")
    sentences.append(f"If each person's folder lies one deeper, pass --hand-in depth={depth + 1}")
    if depth:
        sentences.append("If all is one person's, pass --hand-in depth=0")
    return ". ".join(sentences)


def _pair(name: str, paths: Mapping[Entry, str], puzzles: Mapping[File, str]) -> HandIn:
    answers = {}
    skipped = []
    for entry, path in paths.items():
        if isinstance(entry, Skipped):
            skipped.append(entry)
            continue
        unusable = _why_no_answer(entry)
        if unusable:
            skipped.append(unusable)
        else:
            answers[entry] = path
    batch = pairing.pair(puzzles, answers, _ADVICE)
    return _hand_in(name, batch.cases, [*skipped, *batch.skipped])


def _hand_in(name: str, paired: Sequence[Case], skipped: Sequence[Skipped]) -> HandIn:
    """Whatever is unchecked, and for whatever cause, is named in the hand-in's own cases."""
    marked = unpaired.among(paired, [entry.name for entry in skipped if entry.unchecked])
    return HandIn(name, {case.puzzle: case for case in marked}, tuple(skipped))


def _why_no_answer(file: File) -> Skipped | None:
    if file.error or (file.always_judged and is_named_as_archive(file.name)):
        cause = file.error or "Pack it as a zip, tar or tar.gz."
        return Skipped(file.path, f"it cannot be opened. {cause}", unchecked=True)
    role = roles.role_of(file)
    if role is Role.OTHER:
        return pairing.left_over(file, pairing.NOT_NAMED)
    is_named_as_puzzle = role is Role.PUZZLE and roles.role(file.name) is not Role.PUZZLE_OR_ANSWER
    if is_named_as_puzzle or (role is Role.PLAIN and roles.holds_a_puzzle(file)):
        return pairing.left_over(file, "a puzzle among the answers")
    return None


def compare_hand_ins(
    result: Result, key: Case, hand_ins: Sequence[HandIn], asked_parts: Collection[int]
) -> Report:
    """Gives one result for each hand-in. The case's own answer files are the answer key.

    A hand-in must give the `asked_parts` or, if there are none, the parts that the key has.
    """
    reports = [_check_answer_key(result, key.answers, asked_parts)]
    required = asked_parts or cases.parts_in_key(result, key.answers)
    handed_in = [hand_in.cases[key.puzzle] for hand_in in hand_ins]
    # If nobody has anything but .ans files, that is just how this class names its answers.
    may_have_key = bool(key.answers) or not all(map(_has_only_ans, handed_in))
    if isinstance(result, Solved):
        result = replace(result, verdict="missing", expected=())  # until a file says more
    for hand_in, case in zip(hand_ins, handed_in, strict=True):
        report = cases.judge(result, case, required)
        own = replace(report.results[0], hand_in=hand_in.name)
        if own.verdict == "correct" and may_have_key and _has_only_ans(case):
            own = replace(own, notes=(*own.notes, _COPIED))
        reports.append(Report((own,), report.skipped))
    return Report.join(reports)


def _check_answer_key(
    result: Result, key_files: Sequence[File], asked_parts: Collection[int]
) -> Report:
    """Reports the answer key's files that are wrong or cannot be read."""
    if not isinstance(result, Solved):
        return Report()
    asked_parts = [part for part in asked_parts if part <= len(result.parts)]
    skipped: list[Skipped] = []
    for file in key_files:
        report = verdicts.compare(result, [file], asked_parts)
        skipped += report.skipped
        (judged,) = report.results
        if judged.verdict == "wrong":
            reason = "this key is wrong, so it was not used. Correct it, or remove it"
            skipped.append(Skipped(file.path, reason, unchecked=True))
        elif judged.verdict == "unchecked":
            cause = (judged.reason or "").removeprefix(f"{file.path}: ")
            reason = f"this key is unclear, so it was not used. {cause}"
            skipped.append(Skipped(file.path, reason, unchecked=True))
    return Report(skipped=tuple(skipped))


def _has_only_ans(case: Case) -> bool:
    return all(roles.is_ans(file.name) for file in case.answers)
