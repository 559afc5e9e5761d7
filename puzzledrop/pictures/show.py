"""What `show` does: it draws a puzzle, prints or compares its trace, or marks its mistake."""

import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import BinaryIO

from puzzledrop.console import Console
from puzzledrop.pictures import drawings, svg, terminal_picture, trace_comparison, trace_lines
from puzzledrop.pictures.html_pages import render_page
from puzzledrop.text import printable
from solver import PuzzleError, solve
from solver.files import File
from solver.pictures import Picture
from solver.puzzles import attempt_puzzle

Write = Callable[[str], None]


@dataclass(frozen=True)
class ShowRequest:
    file: File
    puzzle_type: str | None
    part: int
    step: int | None
    trace: bool
    compare: BinaryIO | None  # the user's own trace


@dataclass(frozen=True)
class ShowOutputs:
    console: Console
    aside: Write  # prints styled text on standard error
    svg: Write | None
    page: Write | None


def show_puzzle(request: ShowRequest, outputs: ShowOutputs) -> bool:
    """Says whether all is well: the puzzle is sound, and the user's trace agrees."""
    data = b""
    try:
        data = request.file.read_as_puzzle()
        attempt = attempt_puzzle(data, request.puzzle_type, request.file.choice.folders)
        request = replace(request, puzzle_type=attempt.puzzle_type.name)
        if request.trace:
            _print_trace(request, data, outputs.console)
        elif request.compare:
            return _compare(request, request.compare, data, outputs)
        else:
            _draw(request, data, request.step, outputs)
    except PuzzleError as error:
        outputs.console.warn(f"{request.file.path}: {error.code}: {error}")
        for line in terminal_picture.marked_error_line(data, error, outputs.console):
            outputs.aside(line)
        return False
    return True


def _print_trace(request: ShowRequest, data: bytes, console: Console) -> None:
    try:
        for row in drawings.trace_rows(data, request.puzzle_type, request.part):
            sys.stdout.write("\t".join(map(str, row)) + "\n")  # the console flushes every line
    finally:
        sys.stdout.flush()
    _print_notes(request.file, solve(data, request.puzzle_type).notes, console)


def _compare(request: ShowRequest, trace: BinaryIO, data: bytes, outputs: ShowOutputs) -> bool:
    """Says whether the traces agree, and otherwise draws the move at which they part."""
    lines = trace_lines.read_trace(trace)
    comparison = trace_comparison.compare_trace(data, request.puzzle_type, request.part, lines)
    for line in comparison.lines:
        outputs.console.print(printable(line))
    if comparison.move is None:
        return True
    outputs.console.print("")
    if drawings.has_pictures(data, request.puzzle_type):
        _draw(request, data, comparison.move, outputs)
    return False


def _draw(request: ShowRequest, data: bytes, step: int | None, outputs: ShowOutputs) -> None:
    """If the picture shows why the puzzle is rejected, that error is raised afterwards."""
    picture, notes = drawings.draw_puzzle(data, request.puzzle_type, step, request.part)
    if outputs.svg:
        outputs.svg(svg.picture_as_svg(picture))
    if outputs.page:
        outputs.page(_replay_page(request, data, picture, step))
    if not (outputs.svg or outputs.page):
        _print_picture(picture, outputs, board_alone=request.step is not None)
    _print_notes(request.file, notes, outputs.console)
    if picture.error:
        raise picture.error


def _replay_page(request: ShowRequest, data: bytes, picture: Picture, step: int | None) -> str:
    replay = drawings.replay_or_picture(data, request.puzzle_type)
    # Where there can be no replay, the page shows the picture of the step that was asked for.
    drawing = picture if isinstance(replay, Picture) else replay
    return render_page(
        "puzzledrop.pictures",
        "replay.html",
        "replay.js",
        title=request.file.path,
        heading=picture.caption[0],
        drawing=svg.player_json(drawing),
        part=request.part,
        step=step,
    )


def _print_picture(picture: Picture, outputs: ShowOutputs, board_alone: bool) -> None:
    """With `board_alone`, standard output gets only the cells, so that they can be compared."""
    console = outputs.console
    is_piped_board = picture.is_board and not sys.stdout.isatty()
    screen_width = None if is_piped_board else shutil.get_terminal_size().columns
    grid = terminal_picture.terminal_grid(
        picture, screen_width, has_axes=not board_alone, console=console
    )
    print_words = outputs.aside if board_alone else console.print
    print_words("\n".join(picture.caption) + "\n")
    console.print("\n".join(grid))
    print_words("\n" + terminal_picture.terminal_legend(picture, console))


def _print_notes(file: File, notes: list[str], console: Console) -> None:
    for note in notes:
        console.warn(f"{file.path}: note: {note}")
