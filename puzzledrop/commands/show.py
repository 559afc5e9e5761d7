import shutil
import sys
from pathlib import Path
from typing import NoReturn

import click

from handlers import archives
from puzzledrop.commands import options
from puzzledrop.errors import CommandError
from puzzledrop.inputs import NamedFile
from puzzledrop.output import terminal_picture
from puzzledrop.output.safe_text import warn
from solver import PuzzleError
from solver.picture import CannotDraw, draw
from solver.reading import decoding


@click.command()
@click.argument("path", metavar="FILE")
@click.option("--step", type=click.IntRange(min=0), metavar="N", help="The board after move N.")
@click.option("--part", type=click.IntRange(min=1), default=1, help="2 or 3 draws a snake's body.")
@click.option("--svg", type=options.OUTPUT_FILE, help="Write the picture to this file instead.")
@options.puzzle
def show(path: str, step: int | None, part: int, svg: Path | None, puzzle: str | None) -> None:
    """Draw a puzzle and its solution, or mark where the file is wrong."""
    file = NamedFile(path)
    source, data = file.read()
    if archives.is_archive(data):
        raise CommandError("`show` draws one puzzle. For an archive, use `solve --html FILE`.")
    try:
        if (source.size or 0) > len(data):
            raise decoding.too_large()
        picture, notes = draw(data, puzzle, step, part)
    except PuzzleError as error:
        _refuse(file, data, error)
    except CannotDraw as error:
        raise CommandError(str(error)) from error

    if svg:
        from puzzledrop.output.svg import render

        svg.write_text(render(picture), encoding="utf-8")
    else:
        # A piped board stays whole, and with --step alone, so that it can be compared.
        whole = picture.is_board and not sys.stdout.isatty()
        screen_width = None if whole else shutil.get_terminal_size().columns
        aside = step is not None
        click.echo("\n".join(picture.caption) + "\n", err=aside)
        click.echo("\n".join(terminal_picture.grid(picture, screen_width)))
        click.echo(f"\n{terminal_picture.legend(picture)}", err=aside)
    for note in notes:
        warn(f"{file.name}: note: {note}")
    if picture.error:
        _refuse(file, data, picture.error)


def _refuse(file: NamedFile, data: bytes, error: PuzzleError) -> NoReturn:
    warn(f"{file.name}: {error.code}: {error}")
    for line in terminal_picture.excerpt(data, error):
        click.echo(line, err=True)
    sys.exit(1)
