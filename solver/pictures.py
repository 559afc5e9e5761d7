"""A drawing of a puzzle, in terms that a terminal and an SVG can both show."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from solver.model import PuzzleError

Cell = tuple[int, int]  # column and row, from 0 at the top left
TraceRow = tuple[int | str, ...]  # the move, the head's place in two values, and any more state
Jumps = dict[str, list[int]]  # the moves on which each kind of event happens
HALF_WAY = "half-way"  # a part with this event has its answer by then
Style = Literal["way", "loop", "track", "body", "goal", "fault", "head", "food"]
Effect = Literal["collision", "stop", "loop"]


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


@dataclass(frozen=True)
class Fact:
    """A phrase on a replay's state, with the trace's columns in braces: "head at ({x}, {y})"."""

    text: str
    otherwise: str = ""  # it takes the text's place while one of those columns holds "-"


@dataclass(frozen=True)
class Event:
    """How a replay shows one kind of jump.

    A "collision" marks the place. A "stop" does too, and leaves the head where it was. From a
    "loop" on, the walk has another colour.
    """

    button: str
    news: str = ""  # a sentence for the moves on which it happens
    effect: Effect | None = None


@dataclass(frozen=True)
class Narration:
    """The words of one part's replay, and the columns of the trace that a board draws."""

    facts: tuple[Fact, ...]
    events: Mapping[str, Event] = field(default_factory=dict)  # by their names in the jumps
    legend: Mapping[Style, str] = field(default_factory=dict)
    ending: str = ""  # a sentence for the last move
    length_column: str | None = None  # how many of the latest places the body covers
    food_columns: tuple[str, str] | None = None  # its x and y, or "-" while there is none
