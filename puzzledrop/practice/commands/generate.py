from pathlib import Path

import click

from puzzledrop.commands import PUZZLE_TYPES, TERMINAL, described_command
from puzzledrop.practice import case_files
from puzzledrop.text import counted, printable


@described_command(
    "Write puzzles and their answers to a folder.",
    examples=["puzzledrop generate treasure_map cases --count 3"],
)
@click.argument("puzzle", type=PUZZLE_TYPES)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", type=int, default=1, show_default=True, metavar="N", help="Which cases.")
@click.option("--count", type=click.IntRange(min=1), metavar="N", help="Random ones of real size.")
def generate_command(puzzle: str, folder: Path, seed: int, count: int | None) -> None:
    """Write hard cases, or random ones, as NAME.in and NAME.ans."""
    written = case_files.generate(puzzle, folder, seed, count, TERMINAL)
    click.echo(printable(f"Wrote {counted(written, 'case', 'cases')} to {folder}."))
