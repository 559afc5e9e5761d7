import shlex
import signal
import sys
from functools import partial
from pathlib import Path

import click

from puzzledrop.commands import options
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.errors import CommandError
from puzzledrop.practice import case_files
from puzzledrop.text import clipped, printable
from solver.model import NotOffered


@click.command()
@click.argument("puzzle", type=options.PUZZLE_TYPES)
@click.argument("command", nargs=-1, required=True, metavar="-- COMMAND...")
@click.option("--part", type=click.IntRange(min=1), metavar="N", help="Check only this part.")
@click.option(
    "--timeout",
    type=options.Amount(0, min_open=True),
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="The time limit for each case.",
)
def check(puzzle: str, command: tuple[str, ...], part: int | None, timeout: float) -> None:
    """Run your own program on the hard cases, each on its standard input."""
    # It loads psutil, which is slow to import, and which no other command needs.
    from puzzledrop.practice import checking

    _treat_signals_as_ctrl_c()
    try:
        findings = checking.check(puzzle, command, part, timeout, TERMINAL)
    except NotOffered as error:
        raise CommandError(str(error)) from error

    failure = findings.failure
    if failure is None:
        parts = " and ".join(map(str, findings.parts))
        click.echo(f"All {findings.total} cases pass, in part {parts}.")
        return
    passed = f"{findings.passed} of {findings.total}"
    click.echo(f"{passed} cases passed before the smallest that fails.")
    click.echo(printable(f"{failure.case.name}: {failure.cause}"))
    for line in failure.error_lines:
        click.echo(printable(f"  {clipped(line)}"))
    saved = case_files.save_input(failure.case)
    _print_next_steps(saved, command, failure.part)
    sys.exit(1)


def _treat_signals_as_ctrl_c() -> None:
    """Otherwise a signal would end this process, and leave the user's program running."""
    numbers = [signal.SIGTERM]
    if sys.platform != "win32":
        numbers.append(signal.SIGHUP)
    for number in numbers:
        previous = signal.signal(number, signal.default_int_handler)
        click.get_current_context().call_on_close(partial(signal.signal, number, previous))


def _print_next_steps(path: Path, command: tuple[str, ...], part: int) -> None:
    show = f"puzzledrop show {path}"
    if part > 1:
        show += f" --part {part}"
    click.echo(f"\nIt is saved as {path}. To watch it:\n  {show} --html replay.html")
    click.echo("If your program prints a trace on standard error, this finds its first wrong move:")
    click.echo(printable(f"  {shlex.join(command)} < {path} 2> trace.txt"))
    click.echo(f"  {show} --compare trace.txt")
