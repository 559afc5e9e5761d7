"""Many people's answers against one set of puzzles."""

from solver.judging.hand_ins.exports import HandIn, compare_hand_ins, pair_hand_ins
from solver.judging.hand_ins.owners import is_a_named_layout

__all__ = ["HandIn", "compare_hand_ins", "is_a_named_layout", "pair_hand_ins"]
