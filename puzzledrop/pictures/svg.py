"""A picture as SVG, for `show`, the report and the drop page.

A large map is cropped to its walk. Past 120 cells a side, cells are merged, which bounds the
file's size.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from html import escape
from itertools import groupby, pairwise
from typing import Any

from puzzledrop.pictures import cropping
from puzzledrop.pictures.drawings import Replay
from solver.pictures import Cell, Layer, Picture, Style

_UNIT = 10  # a square's side in the grid's own coordinates
_MAX_SQUARES_A_SIDE = 120
_MAX_UNCROPPED_SIDE = 20

# These are in pixels.
_WANTED_GRID_SIZE = 600
_MIN_SQUARE_SIZE = 10
_MAX_SQUARE_SIZE = 44
_PADDING = 20
_GRID_LEFT = 48
_LINE_HEIGHT = 22
_CHARACTER_WIDTH = 7

_GLYPHS = str.maketrans("<>^v ", "←→↑↓\N{NO-BREAK SPACE}")  # SVG would drop a plain space
_INK = "#1c2430"


@dataclass(frozen=True)
class _View:
    """The part of a picture that is shown, in squares of `merge` by `merge` cells."""

    columns: range  # the first cell of each square
    rows: range
    merge: int
    square_size: int  # in pixels
    has_glyphs: bool

    def square(self, cell: Cell) -> Cell:
        column, row = cell
        return (column - self.columns.start) // self.merge, (row - self.rows.start) // self.merge


@dataclass(frozen=True)
class _Stroke:
    colour: str
    width: float


@dataclass(frozen=True)
class _Line:
    """A straight line from where the pen is, in squares."""

    command: str  # SVG's `h` or `v`
    length: int


_STROKES: dict[Style, list[_Stroke]] = {
    "way": [_Stroke("#a8d1f5", 6.6)],
    "loop": [_Stroke("#a84b00", 7.6), _Stroke("#ffdca8", 6.2)],
    "track": [_Stroke("#a8d1f5", 1.6)],
    "body": [_Stroke("#63bd86", 6)],
}
_MARKS: dict[Style, str] = {
    "goal": '<circle r="4.6" fill="#c9f2d6" stroke="#11692f" stroke-width="1.2"/>',
    "fault": '<path d="M0-5.6 5.6 0 0 5.6-5.6 0z" fill="#ffd0d0" stroke="#c01818" '
    'stroke-width="1.2"/>',
    "food": '<rect x="-3.3" y="-3.3" width="6.6" height="6.6" rx="1.6" fill="#fff" '
    f'stroke="{_INK}"/><circle r="1.7" fill="#f0643c"/>',
    "head": '<circle r="4.3" fill="{fill}" stroke="#11692f"/>',
}


def player_json(drawing: Replay | Picture) -> dict[str, Any]:
    """Gives the JSON that `player.js` shows."""
    if isinstance(drawing, Replay):
        # `asdict` would copy every row of the traces.
        parts = [vars(part) | {"narration": asdict(part.narration)} for part in drawing.parts]
        return vars(drawing) | {"parts": parts}
    return {"svg": picture_as_svg(drawing), "text": ". ".join(drawing.caption)}


def picture_as_svg(picture: Picture) -> str:
    """Draws the caption, the grid with its axes, and the legend, one below the other."""
    view = _view_of(picture)
    caption = [*picture.caption, *_remarks(picture, view)]
    grid_top = 44 + _LINE_HEIGHT * len(caption)
    grid_bottom = grid_top + len(view.rows) * view.square_size
    width = _width(picture, view, caption)
    height = grid_bottom + 56
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-size="13" fill="{_INK}" '
        "font-family=\"system-ui, 'DejaVu Sans', sans-serif\">",
        f"<title>{escape('. '.join(caption))}</title>",
        '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
        *_caption(caption),
        *_axes(picture, view, grid_top),
        f'<g transform="translate({_GRID_LEFT} {grid_top}) scale({view.square_size / _UNIT})">',
        _grid_lines(view),
        *_layers(picture, view),
        *_glyphs(picture, view),
        "</g>",
        *_legend(picture, view, grid_bottom + 30),
        "</svg>\n",
    ]
    return "\n".join(lines)


def _width(picture: Picture, view: _View, caption: list[str]) -> int:
    caption_width = 2 * _PADDING + _CHARACTER_WIDTH * max(map(len, caption))
    grid_width = _GRID_LEFT + len(view.columns) * view.square_size + 24
    legend_width = _PADDING + sum(map(_legend_entry_width, picture.layers))
    return max(caption_width, grid_width, legend_width)


def _view_of(picture: Picture) -> _View:
    window = cropping.whole(picture)
    if not picture.is_board and max(picture.width, picture.height) > _MAX_UNCROPPED_SIDE:
        window = cropping.around_walk(picture, margin=2, least_end=8)
    columns = window.columns
    rows = window.rows

    cells_a_side = max(columns.stop - columns.start, rows.stop - rows.start)
    merge = (cells_a_side + _MAX_SQUARES_A_SIDE - 1) // _MAX_SQUARES_A_SIDE
    columns = columns[::merge]
    rows = rows[::merge]

    size = _WANTED_GRID_SIZE // max(len(columns), len(rows))
    size = max(_MIN_SQUARE_SIZE, min(size, _MAX_SQUARE_SIZE))
    return _View(columns, rows, merge, size, has_glyphs=merge == 1 and not picture.is_board)


def _remarks(picture: Picture, view: _View) -> Iterator[str]:
    columns = view.columns
    rows = view.rows
    if columns.stop - columns.start != picture.width or rows.stop - rows.start != picture.height:
        yield (
            f"Cropped to rows {rows.start + 1} to {rows.stop}, "
            f"columns {columns.start + 1} to {columns.stop}"
        )
    if view.merge > 1:
        yield f"Each square stands for {view.merge} by {view.merge} cells"


def _caption(lines: list[str]) -> Iterator[str]:
    for index, text in enumerate(lines):
        font = ' font-size="15" font-weight="600"' if index == 0 else ""
        yield f'<text x="{_PADDING}" y="{30 + _LINE_HEIGHT * index}"{font}>{escape(text)}</text>'


def _axes(picture: Picture, view: _View, top: int) -> Iterator[str]:
    first_number = 0 if picture.is_board else 1
    yield '<g font-size="11" fill="#5a6675">'
    for square, number in _axis_numbers(view.columns, first_number).items():
        x = _GRID_LEFT + (square + 0.5) * view.square_size
        yield f'<text x="{x}" y="{top - 7}" text-anchor="middle">{number}</text>'
    for square, number in _axis_numbers(view.rows, first_number).items():
        row = len(view.rows) - 1 - square if picture.is_board else square  # y counts upwards
        y = top + (row + 0.5) * view.square_size + 4
        yield f'<text x="{_GRID_LEFT - 7}" y="{y}" text-anchor="end">{number}</text>'
    yield "</g>"


def _axis_numbers(span: range, first_number: int) -> dict[int, int]:
    """Maps each square that gets a number to that number. A long axis gets fewer."""
    if len(span) <= 12:
        every = 1
    elif len(span) <= 50:
        every = 5
    else:
        every = 10
    numbers = {}
    for square, place in enumerate(span):
        if square == 0 or (place // span.step + first_number) % every == 0:
            numbers[square] = place + first_number
    return numbers


def _grid_lines(view: _View) -> str:
    width = len(view.columns) * _UNIT
    height = len(view.rows) * _UNIT
    across = "".join(f"M0 {y}h{width}" for y in range(0, height + 1, _UNIT))
    down = "".join(f"M{x} 0v{height}" for x in range(0, width + 1, _UNIT))
    return f'<path d="{across}{down}" stroke="#dfe4ea" stroke-width="{8 / view.square_size:.2f}"/>'


def _layers(picture: Picture, view: _View) -> Iterator[str]:
    # Among small squares a mark is hard to find, so it is larger, and the topmost gets a ring.
    has_small_squares = view.square_size < 14
    zoom = 1.5 if has_small_squares else 1
    for layer in picture.layers:
        squares = [view.square(cell) for cell in layer.cells]
        x, y = _centre(squares[-1])
        yield _shape(layer.style, _path(squares), f"{x} {y}", zoom, view)
        if has_small_squares and layer is picture.layers[-1]:
            ring = f'r="22" fill="none" stroke="{_INK}" stroke-width="2.5"'
            yield f'<circle cx="{x}" cy="{y}" {ring}/>'


def _glyphs(picture: Picture, view: _View) -> Iterator[str]:
    """Writes a map's arrows and letters, with one text element for each row."""
    if view.square_size < 20:
        font_size = 8
        baseline = 7.7
    else:
        font_size = 6
        baseline = 7.1
    yield f'<g font-size="{font_size}" text-anchor="middle" fill="#39434f">'
    if view.has_glyphs:
        centres = " ".join(map(str, range(_UNIT // 2, len(view.columns) * _UNIT, _UNIT)))
        for square, row in enumerate(view.rows):
            symbols = "".join(picture.symbol((column, row)) for column in view.columns)
            y = square * _UNIT + baseline
            yield f'<text x="{centres}" y="{y:g}">{escape(symbols.translate(_GLYPHS))}</text>'
    yield "</g>"


def _legend(picture: Picture, view: _View, y: int) -> Iterator[str]:
    x = _PADDING
    for layer in picture.layers:
        sample = _shape(layer.style, "M4 0h9", "11 0", 1, view)
        yield f'<g transform="translate({x} {y})"><g transform="scale(1.6)">{sample}</g>'
        yield f'<text x="34" y="4.5">{escape(layer.label)}</text></g>'
        x += _legend_entry_width(layer)


def _legend_entry_width(layer: Layer) -> int:
    return 50 + _CHARACTER_WIDTH * len(layer.label)


def _shape(style: Style, path: str, place: str, zoom: float, view: _View) -> str:
    """Draws a line along the path, or a mark at the place, whichever the style is."""
    if style in _STROKES:
        return "".join(_stroked(path, stroke) for stroke in _STROKES[style])
    # A glyph must stay readable on the head.
    mark = _MARKS[style].format(fill="#fff" if view.has_glyphs else "#11692f")
    return f'<g transform="translate({place}) scale({zoom})">{mark}</g>'


def _stroked(path: str, stroke: _Stroke) -> str:
    return (
        f'<path d="{path}" fill="none" stroke="{stroke.colour}" stroke-width="{stroke.width}" '
        'stroke-linejoin="round" stroke-linecap="round"/>'
    )


def _path(squares: list[Cell]) -> str:
    """Each edge is drawn once, however often it was walked, and straight runs are joined."""
    commands = []
    for stretch in _new_stretches(squares):
        x, y = _centre(stretch[0])
        commands.append(f"M{x} {y}")
        lines = [_line(start, end) for start, end in pairwise(stretch)]
        for line, run in groupby(lines):
            length = line.length * len(list(run)) * _UNIT
            commands.append(f"{line.command}{length}")
    return "".join(commands) + "h0"  # a line of no length still gets its round ends


def _new_stretches(squares: list[Cell]) -> list[list[Cell]]:
    """Cuts a walk into unbroken stretches, which leave out the edges that it has walked before."""
    stretches = [[squares[0]]]
    seen = set()
    for start, end in pairwise(squares):
        edge = (start, end) if start < end else (end, start)
        if start == end or edge in seen:
            continue
        seen.add(edge)
        if stretches[-1][-1] != start:
            stretches.append([start])
        stretches[-1].append(end)
    return stretches


def _line(start: Cell, end: Cell) -> _Line:
    across = end[0] - start[0]
    down = end[1] - start[1]
    return _Line("h", across) if across else _Line("v", down)


def _centre(square: Cell) -> tuple[int, int]:
    column, row = square
    return column * _UNIT + _UNIT // 2, row * _UNIT + _UNIT // 2
