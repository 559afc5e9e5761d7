import signal
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import click

from puzzledrop.commands import PUZZLE_TYPES, TERMINAL, Amount, described_command
from puzzledrop.practice import case_files, scratch_folder
from puzzledrop.text import printable
from solver.puzzles import registry


@described_command(
    "Test your own program on the hard cases.",
    examples=["puzzledrop check treasure_map -- python3 solution.py"],
)
@click.argument("puzzle", type=PUZZLE_TYPES)
@click.argument("command", nargs=-1, required=True, metavar="-- COMMAND...")
@click.option("--part", type=click.IntRange(min=1), metavar="N", help="Check only this part.")
@click.option("--as-file", metavar="NAME", help="The program finds each case under this name.")
@click.option(
    "--input",
    "inputs",
    type=click.Path(dir_okay=False),
    multiple=True,
    metavar="FILE",
    help="Use this input, in place of the hard cases. It may be repeated.",
)
@click.option(
    "--timeout",
    type=Amount(0, min_open=True),
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="The time limit for each case.",
)
def check_command(
    puzzle: str,
    command: tuple[str, ...],
    part: int | None,
    as_file: str | None,
    inputs: tuple[str, ...],
    timeout: float,
) -> None:
    """Run your own program on the hard cases, each on its standard input.

    In COMMAND, {} becomes the path of a file that holds the case. With --as-file, the program
    runs in a temporary stand-in for this folder, so your own file of that name is left alone.
    """
    # They load psutil, which is slow to import, and which `generate` and `--help` do not need.
    from puzzledrop.practice import check_report, checking, programs

    _treat_signals_as_ctrl_c()
    kind = registry.named(puzzle)
    case_name = None if as_file is None else scratch_folder.as_case_name(as_file)
    program = programs.Program(command, timeout, case_name)
    cases = [checking.own_case(path, puzzle) for path in inputs] or checking.hard_cases(puzzle)
    findings = checking.check(kind, cases, program, part, TERMINAL)

    trial = findings.failure
    if trial is None:
        _print(check_report.all_right(findings, kind, program))
        sys.exit(1 if findings.refused_by_the_judge else 0)

    which = "first" if inputs else "smallest"
    _print([f"{len(findings.passed)} of {len(cases)} cases passed before the {which} that fails."])
    _print(check_report.failure(trial, program))
    if inputs:
        path = Path(trial.case.name)
    else:
        _print(check_report.differences(trial, kind))
        path = case_files.save_input(trial.case)
        _print(["", f"It is saved as {path}."])
    _print(check_report.next_steps(trial, path, kind, program))
    sys.exit(1)


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(printable(line))


def _treat_signals_as_ctrl_c() -> None:
    """Otherwise a signal would end this process, and leave the user's program running."""
    numbers = [signal.SIGTERM]
    if sys.platform != "win32":
        numbers.append(signal.SIGHUP)
    for number in numbers:
        previous = signal.signal(number, signal.default_int_handler)
        click.get_current_context().call_on_close(partial(signal.signal, number, previous))
