import itertools
import shlex
import signal
import sys
from functools import partial
from pathlib import Path

import click

from puzzledrop.commands import options
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.errors import CommandError
from puzzledrop.practice import generated
from puzzledrop.practice.generated import Generated
from puzzledrop.text import clipped, printable
from solver import PuzzleError
from solver.files import File, in_memory
from solver.judging import answers
from solver.model import NotOffered
from solver.puzzles import registry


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
    from puzzledrop.practice import (
        programs,
    )  # psutil is slow to import, and no other command needs it

    try:
        registry.named(puzzle).check_part(part or 1)
        cases = sorted(generated.hard_cases(puzzle, 1), key=lambda case: len(case.puzzle))
    except NotOffered as error:
        raise CommandError(str(error)) from error
    _treat_signals_as_ctrl_c()

    checked = {part} if part else set()  # a part that it has answered once, it must always answer
    for passed, case in enumerate(TERMINAL.progress("Checking", cases, len(cases))):
        run, right = programs.run(command, case.puzzle, timeout), case.answer().decode().split()
        said = _values(run.output, puzzle, part)
        checked |= set() if part else said.keys()
        wrong = [n for n in sorted(checked) if said.get(n, "").lower() != right[n - 1]]
        if run.failure or wrong or not said:
            cause = run.failure or _mistake(run.output, said, right, wrong, part)
            click.echo(f"{passed} of {len(cases)} cases passed before the smallest that fails.")
            click.echo(printable(f"{case.name}: {cause}"))
            errors = run.errors.decode(errors="replace") if run.failure else ""
            for line in errors.splitlines()[-5:]:
                click.echo(printable(f"  {clipped(line)}"))
            _advise(_save(case), command, wrong[0] if wrong else 1)
            sys.exit(1)
    click.echo(f"All {len(cases)} cases pass, in part {' and '.join(map(str, sorted(checked)))}.")


def _treat_signals_as_ctrl_c() -> None:
    """So that the user's program is ended too."""
    for number in (getattr(signal, name) for name in {"SIGTERM", "SIGHUP"} & set(dir(signal))):
        before = signal.signal(number, signal.default_int_handler)
        click.get_current_context().call_on_close(partial(signal.signal, number, before))


def _mistake(
    output: bytes, said: dict[int, str], right: list[str], wrong: list[int], part: int | None
) -> str:
    if not said:
        printed = clipped(output.decode(errors="replace").strip(), 200) or "nothing"
        advice = "Print only the answer on standard output"
        return f"it printed no clear answer, but: {printed}. {advice}"
    causes = (f"part {n} is {right[n - 1]}, and it says {said.get(n, 'nothing')}" for n in wrong)
    cause = "; ".join(causes)
    if not part and list(said) == [1] and said[1] in right[1:]:
        cause += f". If it answers part {right.index(said[1], 1) + 1} alone, say so with --part"
    return cause


def _values(output: bytes, puzzle: str, part: int | None) -> dict[int, str]:
    """By part. With --part, the program may print that one's value alone."""
    try:
        text = answers.text_of(File("", len(output), partial(in_memory, output)))
    except PuzzleError:
        return {}
    values, is_clear = answers.parse(text, puzzle)
    first = part if part and len(values) == 1 else 1
    return {number: value for number, value in enumerate(values, first) if value and is_clear}


def _save(case: Generated) -> Path:
    """In this folder, under a name that replaces nothing."""
    paths = (Path(f"{case.name}{f'-{n}' * (n > 1)}.in") for n in itertools.count(1))
    path = next(p for p in paths if not p.exists() or p.read_bytes() == case.puzzle)
    path.write_bytes(case.puzzle)
    return path


def _advise(path: Path, command: tuple[str, ...], part: int) -> None:
    show = f"puzzledrop show {path}" + f" --part {part}" * (part > 1)
    click.echo(f"\nIt is saved as {path}. To watch it:\n  {show} --html replay.html")
    click.echo("If your program prints a trace on standard error, this finds its first wrong move:")
    click.echo(printable(f"  {shlex.join(command)} < {path} 2> trace.txt"))
    click.echo(f"  {show} --compare trace.txt")
