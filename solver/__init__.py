"""Bytes in, solution out. Pure: it touches no file, network, clock or environment.

Each folder imports only from those below it.

judging   files to cases to verdicts. The Lambda enters at `uploads`
files     a file in memory, archives, and their limits
results   the frozen result types, and their JSON
puzzles   detection, and a folder for each type
reading   bytes to plain lines
"""

from solver.model import PuzzleError, Solution
from solver.puzzles.detection import solve

__all__ = ["PuzzleError", "Solution", "__version__", "solve"]

# Raise this whenever a result could change. A stored result of another version is out of date.
__version__ = "0.4.0"
