import shutil
import sys
from pathlib import Path
from typing import BinaryIO, NoReturn

import click

from puzzledrop.batch import lookup
from puzzledrop.commands import options
from puzzledrop.commands.help import described
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.errors import CommandError
from puzzledrop.practice import drawings, svg, terminal_picture, trace_lines, traces
from puzzledrop.report import html, output_kinds, safe_files
from puzzledrop.text import printable
from solver import PuzzleError, solve
from solver.files import File
from solver.pictures import Picture


@described(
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
    _check_outputs(svg_file, page)

    file = lookup.find(path)
    data = b""
    try:
        data = file.read_as_puzzle()
        if trace:
            _print_trace(file, data, puzzle_type, part)
            return
        if compare:
            comparison = traces.compare(data, puzzle_type, part, trace_lines.read_lines(compare))
            _print_comparison(comparison)
            if comparison.move is None:
                return
            if not drawings.has_pictures(data, puzzle_type):
                sys.exit(1)
            step = comparison.move
        picture, notes = drawings.draw(data, puzzle_type, step, part)
    except PuzzleError as error:
        _refuse(file, data, error)

    if svg_file:
        safe_files.replace(svg_file, svg.render(picture))
    if page:
        replay = drawings.replay(data, puzzle_type)
        safe_files.replace(page, _replay_page(file, picture, replay, part, step))
    if not (svg_file or page):
        _print_picture(picture, board_alone=step is not None and not compare)
    _print_notes(file, notes)
    if picture.error:
        _refuse(file, data, picture.error)
    sys.exit(1 if compare else 0)


def _check_outputs(svg_file: Path | None, page: Path | None) -> None:
    if svg_file and page and svg_file.resolve() == page.resolve():
        raise CommandError("--svg and --html name the same file.")
    if svg_file:
        safe_files.check(svg_file, output_kinds.PICTURE)
    if page:
        safe_files.check(page, output_kinds.REPLAY)


def _replay_page(
    file: File, picture: Picture, replay: drawings.Replay | Picture, part: int, step: int | None
) -> str:
    # Where there can be no replay, the page shows the picture of the step that was asked for.
    drawing = picture if isinstance(replay, Picture) else replay
    return html.render(
        "replay",
        title=file.path,
        heading=picture.caption[0],
        drawing=svg.for_player(drawing),
        part=part,
        step=step,
    )


def _print_comparison(comparison: traces.Comparison) -> None:
    for line in comparison.lines:
        click.echo(printable(line))
    if comparison.move is not None:
        click.echo()  # the picture of that move follows


def _print_picture(picture: Picture, board_alone: bool) -> None:
    """With `board_alone`, standard output gets only the cells, so that they can be compared."""
    is_piped_board = picture.is_board and not sys.stdout.isatty()
    screen_width = None if is_piped_board else shutil.get_terminal_size().columns
    grid = terminal_picture.grid(picture, screen_width, has_axes=not board_alone, console=TERMINAL)
    click.echo("\n".join(picture.caption) + "\n", err=board_alone)
    click.echo("\n".join(grid))
    click.echo("\n" + terminal_picture.legend(picture, TERMINAL), err=board_alone)


def _print_trace(file: File, data: bytes, puzzle_type: str | None, part: int) -> None:
    try:
        for row in drawings.trace(data, puzzle_type, part):
            sys.stdout.write("\t".join(map(str, row)) + "\n")  # click would flush every line
    finally:
        sys.stdout.flush()
    _print_notes(file, solve(data, puzzle_type).notes)


def _print_notes(file: File, notes: list[str]) -> None:
    for note in notes:
        TERMINAL.warn(f"{file.path}: note: {note}")


def _refuse(file: File, data: bytes, error: PuzzleError) -> NoReturn:
    TERMINAL.warn(f"{file.path}: {error.code}: {error}")
    for line in terminal_picture.marked_line(data, error, TERMINAL):
        click.echo(line, err=True)
    sys.exit(1)
