"""A picture as SVG. Past 120 cells a side, cells are merged, which bounds the file's size."""

from itertools import groupby, pairwise

from puzzledrop.output.templating import templates
from solver.picture import Cell, Picture

_MOST_CELLS = 120
_UNIT = 10  # a cell's side in the grid's own coordinates, as in the template
_GLYPHS = str.maketrans("<>^v", "←→↑↓")


def render(picture: Picture) -> str:
    merge = -(-max(picture.width, picture.height) // _MOST_CELLS)
    columns, rows = -(-picture.width // merge), -(-picture.height // merge)
    cell_size = max(10, min(44, 600 // max(columns, rows)))
    caption = picture.caption
    if merge > 1:
        caption = [*caption, f"Each square stands for {merge} by {merge} cells"]

    layers = [
        {
            "style": layer.style,
            "label": layer.label,
            "path": _path([(column // merge, row // merge) for column, row in layer.cells]),
            "end": [place // merge * _UNIT + _UNIT // 2 for place in layer.cells[-1]],
        }
        for layer in picture.layers
    ]
    glyphs = [
        "".join(picture.symbol((column, row)) for column in range(columns)).translate(_GLYPHS)
        for row in range(rows if merge == 1 and not picture.is_board else 0)
    ]
    return templates.get_template("picture.svg").render(
        caption=caption,
        columns=columns,
        rows=rows,
        cell=cell_size,
        layers=layers,
        glyphs=glyphs,
        column_labels=_labels(columns, merge, first=0 if picture.is_board else 1),
        row_labels=_row_labels(picture, rows, merge),
    )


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


def _labels(count: int, merge: int, first: int) -> list[tuple[int, int]]:
    """Which squares get a number, and that number."""
    every = 1 if count <= 12 else 5 if count <= 50 else 10
    squares = [square for square in range(count) if not square or (square + first) % every == 0]
    return [(square, square * merge + first) for square in squares]


def _row_labels(picture: Picture, rows: int, merge: int) -> list[tuple[int, int]]:
    if not picture.is_board:
        return _labels(rows, merge, first=1)
    return [(rows - 1 - square, y) for square, y in _labels(rows, merge, first=0)]
