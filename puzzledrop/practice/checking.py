"""Tries someone's own program on cases, and finds the first that it fails."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from puzzledrop.batch import find_file
from puzzledrop.console import Console
from puzzledrop.errors import CommandError
from puzzledrop.practice import generated, programs
from puzzledrop.practice.generated import GeneratedCase
from puzzledrop.practice.input_files import Reading
from puzzledrop.practice.programs import Program, Run
from solver import PuzzleError, solve
from solver.judging import Judgement, judge_answer, plain_answer
from solver.puzzles import PuzzleType

_SEED = 1


@dataclass(frozen=True)
class Trial:
    """One run of the program, on one case."""

    case: GeneratedCase
    right: tuple[str, ...]  # the answer to each part
    run: Run
    judgement: Judgement
    parts: tuple[int, ...]  # those that count
    objection: str | None  # why the real judge would refuse output of this form

    @property
    def printed(self) -> str:
        return self.run.output.decode(errors="replace").strip()

    @property
    def wrong_parts(self) -> list[int]:
        return [part for part in self.judgement.wrong_parts if part in self.parts]

    @property
    def failed_parts(self) -> list[int]:
        return sorted([*self.wrong_parts, *self.judgement.missing_parts])

    @property
    def is_right(self) -> bool:
        return bool(self.judgement.said) and not self.failed_parts

    @property
    def passes(self) -> bool:
        return self.is_right and self.run.ended_well


@dataclass(frozen=True)
class Findings:
    passed: list[Trial]
    failure: Trial | None
    total: int

    @property
    def refused_by_the_judge(self) -> Trial | None:
        """Gives the first right answer whose form the real judge would not take."""
        return next((trial for trial in self.passed if trial.objection), None)

    @property
    def left_input_unread(self) -> bool:
        return any(trial.run.reading is Reading.UNREAD for trial in self.passed)


def hard_cases(puzzle: str) -> list[GeneratedCase]:
    """Lists them from the smallest up, so that the first to fail is the easiest to follow."""
    return sorted(generated.hard_cases(puzzle, _SEED), key=lambda case: len(case.puzzle))


def own_case(path: str, puzzle: str) -> GeneratedCase:
    """Reads an input of the user's. It must be a valid puzzle of this type."""
    try:
        data = find_file(path).read_as_puzzle()
        solve(data, puzzle)
    except PuzzleError as error:
        raise CommandError(f"{path} is no valid {puzzle}: {error}") from error
    return GeneratedCase(path, data, puzzle)


def check(
    kind: PuzzleType,
    cases: Sequence[GeneratedCase],
    program: Program,
    part: int | None,
    console: Console,
) -> Findings:
    """Runs the program on each case, and stops at the first failure.

    Without `part`, a part that the program has answered once is one that it must always answer.
    """
    kind.check_part(part or 1)
    required = {part} if part else set()
    passed: list[Trial] = []
    with programs.workplace_for(program) as workplace:
        for case in console.progress("Checking", cases, len(cases)):
            right = case.parts_to_check()
            run = programs.run(program, workplace, case.puzzle)
            judgement = _judge(run, kind, right, required)
            if part is None:
                required.update(number for number, value in enumerate(judgement.said, 1) if value)
            parts = tuple(sorted(required))
            trial = Trial(case, right, run, judgement, parts, _objection(run, kind))
            if not trial.passes:
                return Findings(passed, trial, len(cases))
            passed.append(trial)
    return Findings(passed, None, len(cases))


def _judge(
    run: Run, kind: PuzzleType, right: Sequence[str], required: Collection[int]
) -> Judgement:
    try:
        text = plain_answer(run.output)
    except PuzzleError as error:
        finding = "is too long for an answer" if error.code == "too_large" else "is not text"
        reason = f"Its output {finding}. Print all but the answer on standard error."
        return Judgement("unchecked", reason=reason)
    return judge_answer(text, kind.answer_form, right, required)


def _objection(run: Run, kind: PuzzleType) -> str | None:
    if kind.judges_objection is None or not run.output.strip():
        return None
    return kind.judges_objection(run.output.decode(errors="replace"))
