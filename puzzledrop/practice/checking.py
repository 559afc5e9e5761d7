"""Tries someone's own program on the hard cases, and finds the smallest that it fails."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

from puzzledrop.console import Console
from puzzledrop.practice import generated, programs
from puzzledrop.practice.generated import Generated
from puzzledrop.text import clipped
from solver import PuzzleError
from solver.files import File, in_memory
from solver.judging import answers, judgement
from solver.puzzles import registry

_SEED = 1
_ERROR_LINES_KEPT = 5

_Values = dict[int, str]  # what a program answers, by part


@dataclass(frozen=True)
class Failure:
    case: Generated
    cause: str
    part: int  # the first that is wrong, or else 1
    error_lines: tuple[str, ...] = ()  # the end of standard error, if it crashed or was stopped


@dataclass(frozen=True)
class Findings:
    passed: int
    total: int
    parts: tuple[int, ...]  # those that were checked
    failure: Failure | None


def check(
    puzzle: str, command: Sequence[str], part: int | None, timeout: float, console: Console
) -> Findings:
    """Runs the command on each case, from the smallest up, and stops at the first failure.

    Without `part`, a part that the program has answered once is one that it must always answer.
    """
    registry.named(puzzle).check_part(part or 1)
    cases = sorted(generated.hard_cases(puzzle, _SEED), key=lambda case: len(case.puzzle))
    required = {part} if part else set()
    passed = 0
    failure = None
    for case in console.progress("Checking", cases, len(cases)):
        run = programs.run(command, case.puzzle, timeout)
        said = _values(run.output, puzzle, part)
        if part is None:
            required.update(said)
        failure = _failure(case, run, said, required, part)
        if failure:
            break
        passed += 1
    return Findings(passed, len(cases), tuple(sorted(required)), failure)


def _values(output: bytes, puzzle: str, part: int | None) -> _Values:
    """Reads the output as an answer. If one part is asked for, its value may stand alone."""
    try:
        text = answers.text_of(File("", len(output), partial(in_memory, output)))
    except PuzzleError:
        return {}
    kind = registry.named(puzzle)
    answer = answers.read(text, kind.value, len(kind.part_numbers))
    if isinstance(answer, answers.Unclear):
        return {}
    first_part = part if part and len(answer.values) == 1 else 1
    return {number: value for number, value in enumerate(answer.values, first_part) if value}


def _failure(
    case: Generated, run: programs.Run, said: _Values, required: Collection[int], part: int | None
) -> Failure | None:
    right = case.parts()
    failed = _failed_parts(said, right, required)
    first_failed = min(failed, default=1)
    if run.failure:
        lines = run.errors.decode(errors="replace").splitlines()
        return Failure(case, run.failure, first_failed, tuple(lines[-_ERROR_LINES_KEPT:]))
    if not said:
        return Failure(case, _no_clear_answer(run.output), first_failed)
    if not failed:
        return None
    cause = "; ".join(_mistake(number, said, right) for number in failed)
    if part is None:
        cause += _hint_at_a_later_part(said, right)
    return Failure(case, cause, first_failed)


def _failed_parts(said: _Values, right: Sequence[str], required: Collection[int]) -> list[int]:
    """Lists the required parts that are wrong or left out."""
    in_order = [said.get(number, "") for number in range(1, len(right) + 1)]
    wrong = judgement.wrong_parts(in_order, right)
    return [number for number in sorted(required) if number in wrong or number not in said]


def _no_clear_answer(output: bytes) -> str:
    printed = clipped(output.decode(errors="replace").strip(), 200) or "nothing"
    return f"it printed no clear answer, but: {printed}. Print only the answer on standard output"


def _mistake(part: int, said: _Values, right: Sequence[str]) -> str:
    return f"part {part} is {right[part - 1]}, and it says {said.get(part, 'nothing')}"


def _hint_at_a_later_part(said: _Values, right: Sequence[str]) -> str:
    """A lone value is read as part 1, but it may be the right answer to another part."""
    if list(said) != [1] or said[1] not in right[1:]:
        return ""
    later_part = right.index(said[1], 1) + 1
    return f". If it answers part {later_part} alone, say so with --part"
