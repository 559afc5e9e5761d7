"""Says in words what happened when a program failed a case."""

import signal

from puzzledrop.practice.checking import Trial
from puzzledrop.practice.input_files import Reading
from puzzledrop.practice.programs import Program, Run
from puzzledrop.text import clipped, named_parts
from solver.judging import is_same
from solver.puzzles import PuzzleType, read_puzzle_text

_ERROR_LINES_KEPT = 5


def cause(trial: Trial) -> str:
    """Completes a line that starts with the case's name."""
    if not trial.run.ended_well:
        return _bad_ending(trial)
    if not trial.printed:
        return "it printed nothing on standard output"
    if trial.judgement.reason:
        reason = trial.judgement.reason.removesuffix(".")
        return f"its answer is unchecked. {reason}{_hint_at_another_part(trial)}."
    if not trial.judgement.said:
        return f"it printed no answer, but: {quoted_output(trial)}"
    if trial.wrong_parts and trial.run.reading is Reading.UNREAD:
        return f"it printed {quoted_output(trial)} without reading this case"
    mistakes = "; ".join(_mistake(trial, part) for part in trial.failed_parts)
    return mistakes + _hint_at_another_part(trial)


def quoted_output(trial: Trial) -> str:
    return f'"{clipped(" ".join(trial.printed.split()), 120)}"'


def error_lines(run: Run) -> list[str]:
    """Gives the end of standard error, if the program crashed or was stopped."""
    if run.ended_well:
        return []
    lines = run.errors.decode(errors="replace").splitlines()
    return [clipped(line) for line in lines[-_ERROR_LINES_KEPT:]]


def unread_input(program: Program, reading: Reading) -> str | None:
    """Says that the case went unread, and how else to hand it over."""
    if reading is Reading.READ or (reading is Reading.NO_SIGN and program.opens_a_file):
        return None
    finding = "It never read its input"
    if reading is Reading.NO_SIGN:
        finding = "It seems that it never read its input"
    if program.case_name:
        return (
            f"{finding}, which was in {program.case_name}. --as-file takes the path that the "
            "program opens, from the current folder. If it opens a whole path such as "
            "/home/me/input.txt, make that relative, or take it as an argument and put {} in the "
            "command."
        )
    if program.opens_a_file:
        return (
            f"{finding}, whose path was in place of {{}}. "
            "If it opens a file such as input.txt, add --as-file input.txt."
        )
    return (
        f"{finding}, which was on standard input. If it opens a file such as input.txt, add "
        "--as-file input.txt. If it takes a path as an argument, put {} in the command."
    )


def may_be_a_matter_of_the_case(trial: Trial) -> bool:
    """It is not, if the case went unread, or the fault is in the output's form or the status."""
    if trial.is_right or trial.run.reading is Reading.UNREAD:
        return False
    return bool(trial.wrong_parts) or not trial.run.ended_well or not trial.printed


def unlike_real_inputs(trial: Trial, kind: PuzzleType) -> list[str]:
    """Lists how the case differs from real inputs, if that may be why the program failed."""
    if kind.unlike_real_inputs is None or not may_be_a_matter_of_the_case(trial):
        return []
    return kind.unlike_real_inputs(read_puzzle_text(trial.case.puzzle))


def _bad_ending(trial: Trial) -> str:
    run = trial.run
    how = f"exit status {run.status}" if run.status >= 0 else signal.strsignal(-run.status)
    if not trial.is_right:
        return run.stopped or f"it crashed ({how})"
    answer = f"its answer to {named_parts(trial.parts)}" if len(trial.right) > 1 else "its answer"
    if run.stopped:
        return f"{answer} was right, but {run.stopped}"
    return f"{answer} was right, but it ended with {how}. A program must end with status 0"


def _mistake(trial: Trial, part: int) -> str:
    if part in trial.judgement.missing_parts:
        return f"it printed no part {part}"
    return f"part {part} is {trial.right[part - 1]}, and it says {trial.judgement.said[part - 1]}"


def _hint_at_another_part(trial: Trial) -> str:
    """A lone value may be the right answer to another part than the one that is checked."""
    values = [value for value in trial.judgement.said or trial.printed.split() if value]
    if len(values) != 1:
        return ""
    for part, right in enumerate(trial.right, 1):
        if part not in trial.parts and is_same(values[0], right):
            return (
                f". Its {values[0]} is the answer to part {part}. "
                f"If it answers that part alone, say so with --part {part}"
            )
    return ""
