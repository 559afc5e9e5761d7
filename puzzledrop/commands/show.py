import sys
from functools import partial
from pathlib import Path
from typing import BinaryIO

import click

from puzzledrop.batch import find_file
from puzzledrop.commands import options
from puzzledrop.commands.help import described_command
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.errors import CommandError
from puzzledrop.pictures import ShowOutputs, ShowRequest, show_puzzle
from puzzledrop.report import check_output, output_kinds, write_output


@described_command(
    "Draw a puzzle, or mark where its file is wrong.",
    examples=[
        "puzzledrop show examples/snake-sample.in --step 3",
        "puzzledrop show examples/map-loop.in --html replay.html",
    ],
)
@click.argument("path", metavar="FILE", type=options.ANY_PATH)
@click.option("--step", type=click.IntRange(min=0), metavar="N", help="The board after move N.")
@click.option("--part", type=click.IntRange(min=1), default=1, help="The part to draw or trace.")
@click.option("--svg", "svg_file", type=options.OUTPUT_FILE, help="Write the picture to this file.")
@click.option("--html", "page", type=options.OUTPUT_FILE, help="Write the replay as a web page.")
@click.option("--trace", is_flag=True, help="Print the state after every move.")
@click.option(
    "--compare", type=click.File("rb"), metavar="TRACE", help="Find its first wrong move."
)
@options.puzzle_type
def show_command(
    path: str,
    step: int | None,
    part: int,
    svg_file: Path | None,
    page: Path | None,
    trace: bool,
    compare: BinaryIO | None,
    puzzle_type: str | None,
) -> None:
    """Draw a puzzle and its solution, or mark where the file is wrong.

    FILE may lie in an archive, as in class.zip/ann/1.in.
    """
    if trace and (svg_file or page or compare or step is not None):
        raise CommandError("--trace prints every move as text, so it takes only --part.")
    if compare and step is not None:
        raise CommandError("--compare finds the move itself, so it takes no --step.")
    _check_outputs(svg_file, page)

    request = ShowRequest(find_file(path), puzzle_type, part, step, trace, compare)
    outputs = ShowOutputs(
        console=TERMINAL,
        aside=partial(click.echo, err=True),
        svg=partial(write_output, svg_file) if svg_file else None,
        page=partial(write_output, page) if page else None,
    )
    if not show_puzzle(request, outputs):
        sys.exit(1)


def _check_outputs(svg_file: Path | None, page: Path | None) -> None:
    if svg_file and page and svg_file.resolve() == page.resolve():
        raise CommandError("--svg and --html name the same file.")
    if svg_file:
        check_output(svg_file, output_kinds.PICTURE)
    if page:
        check_output(page, output_kinds.REPLAY)
