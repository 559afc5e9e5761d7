"""A picture as text. Brackets and letters carry the meaning, and colour only repeats it."""

from collections.abc import Iterator
from dataclasses import dataclass

from puzzledrop.console import Console
from puzzledrop.pictures import cropping
from puzzledrop.pictures.cropping import Window
from puzzledrop.pictures.excerpt import error_excerpt
from puzzledrop.text import printable, width
from solver import PuzzleError
from solver.pictures import Cell, Picture, Style

_MAX_MAP_SIDE = 120
_MAX_BOARD_SIDE = 1000


@dataclass(frozen=True)
class _Look:
    brackets: str  # the two characters around a map's cell
    board_symbol: str  # what a board has for it, for the legend
    colour: str | None


_LOOKS: dict[Style, _Look] = {
    "way": _Look("()", "", "cyan"),
    "loop": _Look("[]", "", "yellow"),
    "track": _Look("  ", "", None),
    "body": _Look("()", "o", "green"),
    "goal": _Look("**", "", "green"),
    "fault": _Look("!!", "X", "red"),
    "head": _Look("{}", "S", "bright_green"),
    "food": _Look("**", "@", "magenta"),
}
_UNMARKED = _Look("  ", "", None)


def terminal_grid(
    picture: Picture, screen_width: int | None, has_axes: bool, console: Console
) -> list[str]:
    """Draws the cells. What is wider than the screen is cut into bands, one below the other."""
    looks = {cell: _LOOKS[layer.style] for layer in picture.layers for cell in layer.cells}
    has_row_numbers = has_axes or not picture.is_board
    margin = len(str(picture.height)) + 1 if has_row_numbers else 0
    band_width = _columns_that_fit(picture, screen_width, margin)

    lines: list[str] = []
    for band in _bands(_visible(picture, band_width), band_width):
        if len(band.columns) != picture.width or len(band.rows) != picture.height:
            if lines:
                lines.append("")
            lines.append(_heading(picture, band))
        for row in band.rows:
            line = _row_number(picture, row, margin) if has_row_numbers else ""
            line += "".join(_cell(picture, (x, row), looks, console) for x in band.columns)
            lines.append(line.rstrip())
        if picture.is_board and has_axes:
            lines += [" " * margin + digits for digits in _x_axis(band.columns)]
    return lines


def terminal_legend(picture: Picture, console: Console) -> str:
    entries = []
    for layer in picture.layers:
        look = _LOOKS[layer.style]
        sign = look.board_symbol if picture.is_board else " ".join(look.brackets)
        if sign:
            entries.append(f"{console.style(sign, look.colour)} {layer.label}")
    return "   ".join(entries)


def marked_error_line(data: bytes, error: PuzzleError, console: Console) -> list[str]:
    """Shows the error's line, with a mark under its column or else under all of it."""
    if error.line is None:
        return []
    place = error_excerpt(data, error.line, error.column)
    before = printable(f"{place.line} | {place.before}")
    marked = printable(place.marked)
    mark = "^" if error.column else "^" * width(marked)
    return [
        before + marked + printable(place.after),
        " " * width(before) + console.style(mark, "red"),
    ]


def _columns_that_fit(picture: Picture, screen_width: int | None, margin: int) -> int:
    if not screen_width:
        return picture.width
    cell_width = 1 if picture.is_board else 3
    return max((screen_width - margin) // cell_width, 1)


def _visible(picture: Picture, band_width: int) -> Window:
    """A wide map is cropped to its walk, and whatever is still too large to its focus."""
    window = cropping.whole(picture)
    if not picture.is_board and picture.width > band_width:
        window = cropping.around_walk(picture, margin=1)
    max_side = _MAX_BOARD_SIDE if picture.is_board else _MAX_MAP_SIDE
    return cropping.near_focus(window, picture.focus, max_side)


def _bands(window: Window, band_width: int) -> Iterator[Window]:
    for start in range(0, len(window.columns), band_width):
        yield Window(window.columns[start : start + band_width], window.rows)


def _heading(picture: Picture, band: Window) -> str:
    columns = band.columns
    rows = band.rows
    if picture.is_board:
        top = picture.height - 1
        return f"x {columns[0]} to {columns[-1]}, y {top - rows[-1]} to {top - rows[0]}:"
    return f"columns {columns[0] + 1} to {columns[-1] + 1}, rows {rows[0] + 1} to {rows[-1] + 1}:"


def _row_number(picture: Picture, row: int, margin: int) -> str:
    number = picture.height - 1 - row if picture.is_board else row + 1
    return f"{number} ".rjust(margin)


def _cell(picture: Picture, cell: Cell, looks: dict[Cell, _Look], console: Console) -> str:
    look = looks.get(cell, _UNMARKED)
    text = picture.symbol(cell)
    if not picture.is_board:
        text = look.brackets[0] + text + look.brackets[1]
    return console.style(text, look.colour, bold=True) if look.colour else text


def _x_axis(columns: range) -> list[str]:
    """Gives each column's last digit, and below every tenth column its whole number."""
    digits = "".join(str(x % 10) for x in columns)
    if columns[-1] < 10:
        return [digits]
    indent = " " * (-columns[0] % 10)
    tens = "".join(f"{x:<10}" for x in columns if x % 10 == 0)
    return [digits, (indent + tens).rstrip()]
