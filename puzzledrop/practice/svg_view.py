"""Which cells of a picture an SVG shows, and how large.

A large map is cropped to its walk. Past 120 cells a side, cells are merged, which bounds the
file's size.
"""

from dataclasses import dataclass

from solver.pictures import Cell, Picture

_MAX_SQUARES_A_SIDE = 120
_MAX_UNCROPPED_SIDE = 20

# These are in pixels.
_WANTED_GRID_SIZE = 600
_MIN_SQUARE_SIZE = 10
_MAX_SQUARE_SIZE = 44


@dataclass(frozen=True)
class View:
    """The part of a picture that is shown, in squares of `merge` by `merge` cells."""

    columns: range  # the first cell of each square
    rows: range
    merge: int
    square_size: int  # in pixels
    has_glyphs: bool

    def square(self, cell: Cell) -> Cell:
        column, row = cell
        return (column - self.columns.start) // self.merge, (row - self.rows.start) // self.merge


def view_of(picture: Picture) -> View:
    columns = range(picture.width)
    rows = range(picture.height)
    if not picture.is_board and max(picture.width, picture.height) > _MAX_UNCROPPED_SIDE:
        walked = [cell for layer in picture.layers for cell in layer.cells] or [picture.focus]
        columns = _cropped(columns, [x for x, _ in walked])
        rows = _cropped(rows, [y for _, y in walked])

    cells_a_side = max(columns.stop - columns.start, rows.stop - rows.start)
    merge = (cells_a_side + _MAX_SQUARES_A_SIDE - 1) // _MAX_SQUARES_A_SIDE
    columns = columns[::merge]
    rows = rows[::merge]

    size = _WANTED_GRID_SIZE // max(len(columns), len(rows))
    size = max(_MIN_SQUARE_SIZE, min(size, _MAX_SQUARE_SIZE))
    return View(columns, rows, merge, size, has_glyphs=merge == 1 and not picture.is_board)


def _cropped(span: range, places: list[int]) -> range:
    """Keeps two cells on each side of the places, and reaches at least to the eighth cell."""
    start = max(min(places) - 2, 0)
    stop = max(max(places) + 3, 8)
    return span[start:stop]
