import os
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import click

from puzzledrop.commands import options
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.errors import CommandError
from puzzledrop.practice import generated
from puzzledrop.practice.generated import Generated
from puzzledrop.text import printable
from solver.model import NotOffered


@click.command()
@click.argument("puzzle", type=options.PUZZLE_TYPES)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", type=int, default=1, show_default=True, metavar="N", help="Which cases.")
@click.option("--count", type=click.IntRange(min=1), metavar="N", help="Random ones of real size.")
def generate(puzzle: str, folder: Path, seed: int, count: int | None) -> None:
    """Write hard cases, or random ones, as NAME.in and NAME.ans."""
    cases: Iterable[Generated]
    try:
        if count:
            numbers = range(1, count + 1)
            names = [generated.random_name(puzzle, seed, number) for number in numbers]
            cases = (generated.random_case(puzzle, seed, number) for number in numbers)
        else:
            cases = generated.hard_cases(puzzle, seed)
            names = [case.name for case in cases]
        for path in (folder / f"{name}{ending}" for name in names for ending in (".in", ".ans")):
            if os.path.lexists(path):
                raise CommandError(f"{path} exists, so nothing was written. Choose another folder.")
        _write(folder, TERMINAL.progress("Generating", cases, len(names)))
    except NotOffered as error:
        raise CommandError(str(error)) from error
    click.echo(printable(f"Wrote {len(names)} case{'' if len(names) == 1 else 's'} to {folder}."))


def _write(folder: Path, cases: Iterable[Generated]) -> None:
    """All or none, since any file that stayed would block the next run."""
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as undo:
        for case in cases:
            for ending, data in ((".in", case.puzzle), (".ans", case.answer())):
                with (path := folder / f"{case.name}{ending}").open("xb") as file:
                    undo.callback(path.unlink)
                    file.write(data)
        undo.pop_all()
