"""What a puzzle type is, which types there are, and which one a file holds."""

from solver.puzzles import registry
from solver.puzzles.detection import Attempt, attempt_puzzle, confidence_in, read_puzzle_text, solve
from solver.puzzles.plugins import NoTimeLeft, fault_in_pattern, isolated
from solver.puzzles.puzzle_type import AnswerForm, Confidence, PuzzleType, Rng

__all__ = [
    "AnswerForm",
    "Attempt",
    "Confidence",
    "NoTimeLeft",
    "PuzzleType",
    "Rng",
    "attempt_puzzle",
    "confidence_in",
    "fault_in_pattern",
    "isolated",
    "read_puzzle_text",
    "registry",
    "solve",
]
