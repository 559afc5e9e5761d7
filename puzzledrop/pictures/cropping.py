"""Chooses which cells of a picture are shown, for the terminal and for SVG alike."""

from dataclasses import dataclass

from solver.pictures import Cell, Picture


@dataclass(frozen=True)
class Window:
    """A rectangle of a picture's cells."""

    columns: range
    rows: range


def whole(picture: Picture) -> Window:
    return Window(range(picture.width), range(picture.height))


def around_walk(picture: Picture, margin: int, least_end: int = 0) -> Window:
    """Keeps `margin` cells on each side of the walk, and reaches at least to cell `least_end`."""
    walked = [cell for layer in picture.layers for cell in layer.cells] or [picture.focus]

    def cropped(size: int, places: list[int]) -> range:
        start = max(min(places) - margin, 0)
        stop = max(max(places) + 1 + margin, least_end)
        return range(start, min(stop, size))

    columns = cropped(picture.width, [x for x, _ in walked])
    rows = cropped(picture.height, [y for _, y in walked])
    return Window(columns, rows)


def near_focus(window: Window, focus: Cell, max_side: int) -> Window:
    """Cuts the window down, with the focus as near to its middle as it can be."""
    x, y = focus
    return Window(_near(x, window.columns, max_side), _near(y, window.rows, max_side))


def _near(focus: int, span: range, max_length: int) -> range:
    start = min(focus - max_length // 2, span.stop - max_length)
    start = max(start, span.start)
    return range(start, min(start + max_length, span.stop))
