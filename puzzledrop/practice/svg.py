"""A picture as SVG, for `show`, the report and the drop page.

A large map is cropped to its walk. Past 120 cells a side, cells are merged, which bounds the
file's size.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from itertools import groupby, pairwise
from typing import Any

from puzzledrop.practice.drawings import Replay
from solver.pictures import Cell, Picture, Style

_MOST_CELLS = 120
_UNCROPPED = 20
_UNIT = 10  # a cell's side in the grid's own coordinates
_LEFT = 48
_GLYPHS = str.maketrans("<>^v", "←→↑↓")
_INK = "#1c2430"

_STROKES: dict[Style, list[tuple[str, float]]] = {
    "way": [("#a8d1f5", 6.6)],
    "loop": [("#a84b00", 7.6), ("#ffdca8", 6.2)],
    "track": [("#a8d1f5", 1.6)],
    "body": [("#63bd86", 6)],
}
_MARKS: dict[Style, str] = {
    "goal": '<circle r="4.6" fill="#c9f2d6" stroke="#11692f" stroke-width="1.2"/>',
    "fault": '<path d="M0-5.6 5.6 0 0 5.6-5.6 0z" fill="#ffd0d0" stroke="#c01818" '
    'stroke-width="1.2"/>',
    "food": '<rect x="-3.3" y="-3.3" width="6.6" height="6.6" rx="1.6" fill="#fff" '
    f'stroke="{_INK}"/><circle r="1.7" fill="#f0643c"/>',
    "head": '<circle r="4.3" fill="HEAD" stroke="#11692f"/>',
}


@dataclass(frozen=True)
class _View:
    """The part of a picture that is shown, in squares of `merge` by `merge` cells."""

    columns: range
    rows: range
    merge: int
    square_size: int  # in pixels
    has_glyphs: bool

    def square(self, cell: Cell) -> Cell:
        column, row = cell[0] - self.columns.start, cell[1] - self.rows.start
        return column // self.merge, row // self.merge


def for_player(drawing: Replay | Picture) -> dict[str, Any]:
    """The JSON that `player.js` shows."""
    if isinstance(drawing, Replay):
        return vars(drawing) | {"parts": list(map(vars, drawing.parts))}
    return {"svg": render(drawing), "text": ". ".join(drawing.caption)}


def render(picture: Picture) -> str:
    view = _view(picture)
    caption = [*picture.caption, *_remarks(picture, view)]
    top = 44 + 22 * len(caption)
    bottom = top + len(view.rows) * view.square_size
    legend_width = 20 + sum(50 + 7 * len(layer.label) for layer in picture.layers)
    text_width = 40 + 7 * max(map(len, caption))
    width = max(_LEFT + len(view.columns) * view.square_size + 24, legend_width, text_width)
    height = bottom + 56
    heading = ' font-size="15" font-weight="600"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-size="13" fill="{_INK}" '
        "font-family=\"system-ui, 'DejaVu Sans', sans-serif\">",
        f"<title>{escape('. '.join(caption))}</title>",
        '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
        *(
            f'<text x="20" y="{30 + 22 * index}"{"" if index else heading}>{escape(text)}</text>'
            for index, text in enumerate(caption)
        ),
        *_axes(picture, view, top),
        f'<g transform="translate({_LEFT} {top}) scale({view.square_size / _UNIT})">',
        *_grid(picture, view),
        "</g>",
        *_legend(picture, view, bottom + 30),
        "</svg>\n",
    ]
    return "\n".join(lines)


def _view(picture: Picture) -> _View:
    spans = [range(picture.width), range(picture.height)]
    if not picture.is_board and max(picture.width, picture.height) > _UNCROPPED:
        for axis, whole in enumerate(spans):
            places = [cell[axis] for layer in picture.layers for cell in layer.cells]
            spans[axis] = whole[max(min(places) - 2, 0) : max(max(places) + 3, 8)]
    merge = -(-max(span.stop - span.start for span in spans) // _MOST_CELLS)
    columns, rows = (span[::merge] for span in spans)
    size = max(10, min(44, 600 // max(len(columns), len(rows))))
    return _View(columns, rows, merge, size, has_glyphs=merge == 1 and not picture.is_board)


def _remarks(picture: Picture, view: _View) -> Iterator[str]:
    columns, rows = view.columns, view.rows
    if (columns.stop - columns.start, rows.stop - rows.start) != (picture.width, picture.height):
        yield (
            f"Cropped to rows {rows.start + 1} to {rows.stop}, "
            f"columns {columns.start + 1} to {columns.stop}"
        )
    if view.merge > 1:
        yield f"Each square stands for {view.merge} by {view.merge} cells"


def _axes(picture: Picture, view: _View, top: int) -> Iterator[str]:
    first, size = (0 if picture.is_board else 1), view.square_size
    yield '<g font-size="11" fill="#5a6675">'
    for square, number in _labels(view.columns, first):
        x = _LEFT + (square + 0.5) * size
        yield f'<text x="{x}" y="{top - 7}" text-anchor="middle">{number}</text>'
    for square, number in _labels(view.rows, first):
        row = len(view.rows) - 1 - square if picture.is_board else square  # y counts upwards
        y = top + (row + 0.5) * size + 4
        yield f'<text x="{_LEFT - 7}" y="{y}" text-anchor="end">{number}</text>'
    yield "</g>"


def _labels(span: range, first: int) -> list[tuple[int, int]]:
    """Which squares get a number, and that number."""
    every = 1 if len(span) <= 12 else 5 if len(span) <= 50 else 10
    return [
        (square, place + first)
        for square, place in enumerate(span)
        if not square or (place // span.step + first) % every == 0
    ]


def _grid(picture: Picture, view: _View) -> Iterator[str]:
    width, height, size = len(view.columns) * _UNIT, len(view.rows) * _UNIT, view.square_size
    rules = [f"M0 {y}h{width}" for y in range(0, height + 1, _UNIT)]
    rules += [f"M{x} 0v{height}" for x in range(0, width + 1, _UNIT)]
    yield f'<path d="{"".join(rules)}" stroke="#dfe4ea" stroke-width="{8 / size:.2f}"/>'
    is_fine = size < 14
    for layer in picture.layers:
        squares = list(map(view.square, layer.cells))
        x, y = (place * _UNIT + _UNIT // 2 for place in squares[-1])
        yield _shape(layer.style, _path(squares), f"{x} {y}", 1.5 if is_fine else 1, view)
        if is_fine and layer is picture.layers[-1]:
            ring = f'r="22" fill="none" stroke="{_INK}" stroke-width="2.5"'
            yield f'<circle cx="{x}" cy="{y}" {ring}/>'

    font_size, baseline = (8, 7.7) if size < 20 else (6, 7.1)
    centres = " ".join(map(str, range(_UNIT // 2, width, _UNIT)))
    yield f'<g font-size="{font_size}" text-anchor="middle" fill="#39434f">'
    for square, row in enumerate(view.rows if view.has_glyphs else ()):
        glyphs = "".join(picture.symbol((column, row)) for column in view.columns)
        line = square * _UNIT + baseline
        yield f'<text x="{centres}" y="{line:g}">{escape(glyphs.translate(_GLYPHS))}</text>'
    yield "</g>"


def _legend(picture: Picture, view: _View, y: int) -> Iterator[str]:
    x = 20
    for layer in picture.layers:
        sample = _shape(layer.style, "M4 0h9", "11 0", 1, view)
        yield f'<g transform="translate({x} {y})"><g transform="scale(1.6)">{sample}</g>'
        yield f'<text x="34" y="4.5">{escape(layer.label)}</text></g>'
        x += 50 + 7 * len(layer.label)


def _shape(style: Style, path: str, place: str, zoom: float, view: _View) -> str:
    """A line along the path, or a mark at the place."""
    if style in _STROKES:
        return "".join(
            f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" '
            'stroke-linejoin="round" stroke-linecap="round"/>'
            for colour, width in _STROKES[style]
        )
    mark = _MARKS[style].replace("HEAD", "#fff" if view.has_glyphs else "#11692f")
    return f'<g transform="translate({place}) scale({zoom})">{mark}</g>'


def _path(cells: list[Cell]) -> str:
    """Each edge is drawn once, however often it was walked, and straight runs are joined."""
    seen = set()
    strokes = [_move_to(cells[0])]
    pen = cells[0]
    for start, end in pairwise(cells):
        edge = (start, end) if start < end else (end, start)
        if start == end or edge in seen:
            continue
        seen.add(edge)
        if pen != start:
            strokes.append(_move_to(start))
        across, down = end[0] - start[0], end[1] - start[1]
        strokes.append(("h", across) if across else ("v", down))
        pen = end

    commands = []
    for (letter, value), run in groupby(strokes):
        commands.append(f"{letter}{value * _UNIT * len(list(run))}" if value else letter)
    return "".join(commands) + "h0"  # a line of no length still gets its round ends


def _move_to(cell: Cell) -> tuple[str, int]:
    return f"M{cell[0] * _UNIT + _UNIT // 2} {cell[1] * _UNIT + _UNIT // 2}", 0
