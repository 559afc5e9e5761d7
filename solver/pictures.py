"""A drawing of a puzzle, in terms that a terminal and an SVG can both show."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from solver.model import PuzzleError

Cell = tuple[int, int]  # column and row, from 0 at the top left
TraceRow = tuple[int | str, ...]  # the move, the head's place in two values, and any more state
Jumps = dict[str, list[int]]  # the moves on which each kind of event happens
HALF_WAY = "half-way"  # a part with this event has its answer by then
Style = Literal["way", "loop", "track", "body", "goal", "fault", "head", "food"]


@dataclass(frozen=True)
class Layer:
    """A line through neighbouring cells, or a mark on one. Later layers lie on top."""

    style: Style
    label: str
    cells: list[Cell]


@dataclass(frozen=True)
class Picture:
    width: int
    height: int
    symbol: Callable[[Cell], str]
    layers: list[Layer]
    focus: Cell  # stays in view if not all can be shown
    caption: list[str]
    # A board's symbols show its layers already, and it counts y upwards from 0.
    is_board: bool = False
    error: PuzzleError | None = None  # if the picture shows why a puzzle was rejected
