"""Bytes in, solution out. Pure: it touches no file, network, clock or environment.

The one exception is its look for installed puzzle types. It exports all that their authors need.

Each folder imports only from those below it.

judging   files to cases to verdicts. The Lambda enters at `uploads`
files     a file in memory, archives, and their limits
results   the frozen result types, and their JSON
puzzles   detection, and a folder for each type
reading   bytes to plain lines
"""

from solver.model import Details, NotOffered, PuzzleError, Solution
from solver.pictures import Cell, Event, Fact, Jumps, Layer, Narration, Picture, Style, TraceRow
from solver.puzzles.detection import solve
from solver.puzzles.puzzle_type import Confidence, PuzzleType
from solver.puzzles.rng import Rng
from solver.reading.text import Text

__all__ = [
    "Cell",
    "Confidence",
    "Details",
    "Event",
    "Fact",
    "Jumps",
    "Layer",
    "Narration",
    "NotOffered",
    "Picture",
    "PuzzleError",
    "PuzzleType",
    "Rng",
    "Solution",
    "Style",
    "Text",
    "TraceRow",
    "__version__",
    "solve",
]

# Raise this whenever a result could change. A stored result of another version is out of date.
# Results carry `registry.version()`, which also covers the types that packages add.
__version__ = "0.5.0"
