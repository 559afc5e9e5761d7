import json
import shutil
import sys
from pathlib import Path
from typing import BinaryIO, NoReturn

import click

from puzzledrop.batch import inputs
from puzzledrop.commands import options
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.errors import CommandError
from puzzledrop.practice import drawings, svg, terminal_picture, traces
from puzzledrop.practice.drawings import draw
from puzzledrop.report import html, safe_files
from puzzledrop.text import printable
from solver import PuzzleError, solve
from solver.files import File
from solver.model import NotOffered
from solver.pictures import Picture

_LONGEST_TRACE = 64 << 20


@click.command()
@click.argument("path", metavar="FILE", type=options.ANY_PATH)
@click.option("--step", type=click.IntRange(min=0), metavar="N", help="The board after move N.")
@click.option("--part", type=click.IntRange(min=1), default=1, help="2 or 3 draws a snake's body.")
@click.option("--svg", "svg_file", type=options.OUTPUT_FILE, help="Write the picture to this file.")
@click.option("--html", "page", type=options.OUTPUT_FILE, help="Write the replay as a web page.")
@click.option("--trace", is_flag=True, help="Print the state after every move.")
@click.option(
    "--compare", type=click.File("rb"), metavar="TRACE", help="Find its first wrong move."
)
@options.puzzle_type
def show(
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
    for output in filter(None, (svg_file, page)):
        safe_files.check(output, [path, getattr(compare, "name", path)])
    file, data = inputs.find(path), b""
    try:
        data = file.read_as_puzzle()
        if trace:
            _print_trace(file, data, puzzle_type, part)
            return
        if compare and (step := _first_difference(data, puzzle_type, part, compare)) is None:
            return
        picture, notes = draw(data, puzzle_type, step, part)
    except PuzzleError as error:
        _refuse(file, data, error)
    except NotOffered as error:
        raise CommandError(str(error)) from error

    if svg_file:
        safe_files.replace(svg_file, svg.render(picture))
    if page:
        drawing = drawings.replay(data, puzzle_type)
        shown = svg.for_player(picture if isinstance(drawing, Picture) else drawing)
        texts = {"title": file.path, "heading": picture.caption[0]}
        safe_files.replace(
            page, html.render("replay", drawing=shown, part=part, step=step, **texts)
        )
    if not (svg_file or page):
        _print(picture, board_alone=step is not None and not compare)
    for note in notes:
        TERMINAL.warn(f"{file.path}: note: {note}")
    if picture.error:
        _refuse(file, data, picture.error)
    sys.exit(1 if compare else 0)


def _first_difference(
    data: bytes, puzzle_type: str | None, part: int, file: BinaryIO
) -> int | None:
    if len(trace := file.read(_LONGEST_TRACE + 1)) > _LONGEST_TRACE:
        raise CommandError(f"The trace is over the limit of {_LONGEST_TRACE >> 20} MiB.")
    lines = trace.decode(json.detect_encoding(trace), "replace").splitlines()
    found = traces.compare(data, puzzle_type, part, lines)
    click.echo("\n".join(map(printable, found.lines)) + "\n" * (found.move is not None))
    return found.move


def _print(picture: Picture, board_alone: bool) -> None:
    # A piped board stays whole, and with --step alone, so that it can be compared.
    is_whole = picture.is_board and not sys.stdout.isatty()
    screen_width = None if is_whole else shutil.get_terminal_size().columns
    click.echo("\n".join(picture.caption) + "\n", err=board_alone)
    click.echo(
        "\n".join(terminal_picture.grid(TERMINAL, picture, screen_width, has_axes=not board_alone))
    )
    click.echo(f"\n{terminal_picture.legend(TERMINAL, picture)}", err=board_alone)


def _print_trace(file: File, data: bytes, puzzle_type: str | None, part: int) -> None:
    try:
        for row in drawings.trace(data, puzzle_type, part):
            sys.stdout.write("\t".join(map(str, row)) + "\n")
    finally:
        sys.stdout.flush()
    for note in solve(data, puzzle_type).notes:
        TERMINAL.warn(f"{file.path}: note: {note}")


def _refuse(file: File, data: bytes, error: PuzzleError) -> NoReturn:
    TERMINAL.warn(f"{file.path}: {error.code}: {error}")
    for line in terminal_picture.marked_line(TERMINAL, data, error):
        click.echo(line, err=True)
    sys.exit(1)
