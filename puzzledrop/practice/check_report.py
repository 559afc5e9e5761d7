"""The lines that `check` prints at its end. They hold users' text as it is."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from puzzledrop.practice import command_lines, failure_wording
from puzzledrop.practice.checking import Findings, Trial
from puzzledrop.practice.input_files import Reading
from puzzledrop.practice.programs import Program
from puzzledrop.text import named_parts
from solver.puzzles import PuzzleType


def all_right(findings: Findings, kind: PuzzleType, program: Program) -> Iterator[str]:
    is_one = findings.total == 1
    refused = findings.refused_by_the_judge
    if refused:
        subject = "The answer is" if is_one else f"All {findings.total} answers are"
        yield f"{subject} right, but the real judge would refuse the output."
        yield f"{refused.case.name}: it printed {failure_wording.quoted_output(refused)}"
        yield f"{refused.objection}"
    else:
        subject = "The case passes" if is_one else f"All {findings.total} cases pass"
        yield f"{subject}, in {named_parts(findings.passed[-1].parts)}."
        if kind.judges_objection:
            yield "The real judge would accept this output."
    if findings.left_input_unread:
        yield f"That may be chance. {failure_wording.unread_input(program, Reading.UNREAD)}"


def failure(trial: Trial, program: Program) -> Iterator[str]:
    yield f"{trial.case.name}: {failure_wording.cause(trial)}"
    for line in failure_wording.error_lines(trial.run):
        yield f"  {line}"
    if trial.objection:
        yield trial.objection
    unread = failure_wording.unread_input(program, trial.run.reading)
    if unread:
        yield unread


def differences(trial: Trial, kind: PuzzleType) -> Iterator[str]:
    sentences = failure_wording.unlike_real_inputs(trial, kind)
    if sentences:
        yield ""
        yield "This case differs from real inputs, so a program that fails it may still pass those:"
        for sentence in sentences:
            yield f"  {sentence}"


def next_steps(trial: Trial, path: Path, kind: PuzzleType, program: Program) -> Iterator[str]:
    """Shows the way to the first wrong move, unless the fault lies elsewhere."""
    if not failure_wording.may_be_a_matter_of_the_case(trial):
        return
    show = f"puzzledrop show {shlex.quote(str(path))}"
    part = min(trial.failed_parts or trial.parts, default=1)
    if part > 1:
        show += f" --part {part}"
    if kind.draw:
        yield "To watch it:"
        yield f"  {show} --html replay.html"
    if not kind.trace:
        return
    yield "If your program prints a trace on standard error, this finds its first wrong move:"
    yield f"  {_command_that_saves_a_trace(path, kind, program)}"
    yield f"  {show} --compare trace.txt"


def _command_that_saves_a_trace(path: Path, kind: PuzzleType, program: Program) -> str:
    if program.case_name is None:
        command = shlex.join(command_lines.with_path(program.command, str(path)))
        return f"{command} < {shlex.quote(str(path))} 2> trace.txt"
    # Only `check` can give the case that name without replacing the user's own file.
    command = shlex.join(command_lines.with_path(program.command, str(program.case_name)))
    script = f"{command} 2> {shlex.quote(str(Path('trace.txt').absolute()))}"
    options = ["--as-file", str(program.case_name), "--input", str(path)]
    return shlex.join(["puzzledrop", "check", kind.name, *options, "--", "sh", "-c", script])
