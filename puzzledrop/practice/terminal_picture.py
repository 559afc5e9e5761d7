"""A picture as text. Brackets and letters carry the meaning, and colour only repeats it."""

from puzzledrop.console import Console
from puzzledrop.practice.excerpt import excerpt
from puzzledrop.text import printable, width
from solver import PuzzleError
from solver.pictures import Cell, Picture, Style

# Around a map's cell; the symbol that a board has for it; and its colour.
_LOOKS: dict[Style, tuple[str, str, str | None]] = {
    "way": ("()", "", "cyan"),
    "loop": ("[]", "", "yellow"),
    "track": ("  ", "", None),
    "body": ("()", "o", "green"),
    "goal": ("**", "", "green"),
    "fault": ("!!", "X", "red"),
    "head": ("{}", "S", "bright_green"),
    "food": ("**", "@", "magenta"),
}
_LARGEST_MAP_VIEW = 120
_LARGEST_BOARD_VIEW = 1000


def grid(console: Console, picture: Picture, screen_width: int | None, has_axes: bool) -> list[str]:
    """What is wider than the screen is cut into bands, one below the other."""
    styles = {cell: layer.style for layer in picture.layers for cell in layer.cells}
    is_bare = picture.is_board and not has_axes
    margin = 0 if is_bare else len(str(picture.height)) + 1
    cell_width = 1 if picture.is_board else 3
    per_band = max((screen_width - margin) // cell_width, 1) if screen_width else picture.width

    columns, rows = range(picture.width), range(picture.height)
    if not picture.is_board and picture.width > per_band:
        columns, rows = _around(styles, 0, picture.width), _around(styles, 1, picture.height)
    largest = _LARGEST_BOARD_VIEW if picture.is_board else _LARGEST_MAP_VIEW
    columns = _near(picture.focus[0], columns, largest)
    rows = _near(picture.focus[1], rows, largest)

    lines = []
    for start in range(0, len(columns), per_band):
        band = columns[start : start + per_band]
        if (len(band), len(rows)) != (picture.width, picture.height):
            lines += ["", _heading(picture, band, rows)]
        for row in rows:
            label = picture.height - 1 - row if picture.is_board else row + 1
            number = "" if is_bare else f"{label:{margin - 1}} "
            cells = (_cell(console, picture, (column, row), styles) for column in band)
            lines.append((number + "".join(cells)).rstrip())
        if picture.is_board and has_axes:
            lines += [" " * margin + digits for digits in _x_axis(band)]
    return lines if lines[0] else lines[1:]


def legend(console: Console, picture: Picture) -> str:
    entries = []
    for layer in picture.layers:
        around, symbol, colour = _LOOKS[layer.style]
        if sign := symbol if picture.is_board else " ".join(around):
            entries.append(f"{console.style(sign, colour)} {layer.label}")
    return "   ".join(entries)


def marked_line(console: Console, data: bytes, error: PuzzleError) -> list[str]:
    """The error's line, with a mark under its column or else under all of it."""
    if error.line is None:
        return []
    place = excerpt(data, error.line, error.column)
    before, marked = printable(f"{place.line} | {place.before}"), printable(place.marked)
    mark = "^" * (1 if error.column else width(marked))
    return [
        before + marked + printable(place.after),
        " " * width(before) + console.style(mark, "red"),
    ]


def _cell(console: Console, picture: Picture, cell: Cell, styles: dict[Cell, Style]) -> str:
    symbol = picture.symbol(cell)
    around, _, colour = _LOOKS[styles.get(cell, "track")]
    text = symbol if picture.is_board else symbol.join(around)
    return console.style(text, colour, bold=True) if colour else text


def _x_axis(columns: range) -> list[str]:
    """Each column's last digit, and below every tenth its whole number."""
    tens = " " * (-columns[0] % 10) + "".join(f"{x:<10}" for x in columns if x % 10 == 0)
    return ["".join(str(x % 10) for x in columns), *([tens.rstrip()] if columns[-1] > 9 else [])]


def _around(styles: dict[Cell, Style], axis: int, size: int) -> range:
    places = [cell[axis] for cell in styles]
    return range(max(min(places) - 1, 0), min(max(places) + 2, size))


def _near(focus: int, span: range, most: int) -> range:
    start = max(span.start, min(focus - most // 2, span.stop - most))
    return range(start, min(start + most, span.stop))


def _heading(picture: Picture, columns: range, rows: range) -> str:
    if picture.is_board:
        top = picture.height - 1
        return f"x {columns[0]} to {columns[-1]}, y {top - rows[-1]} to {top - rows[0]}:"
    return f"columns {columns[0] + 1} to {columns[-1] + 1}, rows {rows[0] + 1} to {rows[-1] + 1}:"
