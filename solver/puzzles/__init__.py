"""What a puzzle type is, which types there are, and which one a file holds."""

from solver.puzzles import registry
from solver.puzzles.bugs import bugs_as_errors
from solver.puzzles.detection import (
    Attempt,
    TypeChoice,
    attempt_puzzle,
    confidence_in,
    read_puzzle_text,
    solve,
    solve_as,
)
from solver.puzzles.plugins import (
    EntryPoint,
    Failure,
    NoTimeLeft,
    fault_in_pattern,
    find_entry_points,
    isolated,
    showing_bugs,
)
from solver.puzzles.puzzle_type import LARGEST_MAX_BYTES, AnswerForm, Confidence, PuzzleType, Rng

__all__ = [
    "LARGEST_MAX_BYTES",
    "AnswerForm",
    "Attempt",
    "Confidence",
    "EntryPoint",
    "Failure",
    "NoTimeLeft",
    "PuzzleType",
    "Rng",
    "TypeChoice",
    "attempt_puzzle",
    "bugs_as_errors",
    "confidence_in",
    "fault_in_pattern",
    "find_entry_points",
    "isolated",
    "read_puzzle_text",
    "registry",
    "showing_bugs",
    "solve",
    "solve_as",
]
