"""Bytes in, solution out. Pure: it touches no file, network, clock or environment.

The exceptions concern installed puzzle types: it looks for them, and judging runs them in
worker processes. It exports all that their authors need.
"""

from solver.model import Details, NotOffered, PuzzleError, Solution
from solver.pictures import Cell, Event, Fact, Jumps, Layer, Narration, Picture, Style, TraceRow
from solver.puzzles import Confidence, PuzzleType, Rng, solve
from solver.reading import Text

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
