"""Which files are puzzles, and which answers belong to each."""

from solver.judging.pairing.batches import (
    NAMING_ADVICE,
    NOT_NAMED,
    below_root,
    left_over,
    pair_answers,
    pair_batch,
)
from solver.judging.pairing.cases import Batch, Case
from solver.judging.pairing.matching import fitting_puzzles, folder_of, grouped
from solver.judging.pairing.roles import (
    ANSWER_ENDINGS,
    Role,
    as_chosen,
    case_name,
    holds_a_puzzle,
    is_ans,
    is_clutter,
    is_named_as_no_puzzle,
    is_stray_answer,
    last_name,
    may_be_stray_answer,
    role_by_name,
    role_of,
)

__all__ = [
    "ANSWER_ENDINGS",
    "NAMING_ADVICE",
    "NOT_NAMED",
    "Batch",
    "Case",
    "Role",
    "as_chosen",
    "below_root",
    "case_name",
    "fitting_puzzles",
    "folder_of",
    "grouped",
    "holds_a_puzzle",
    "is_ans",
    "is_clutter",
    "is_named_as_no_puzzle",
    "is_stray_answer",
    "last_name",
    "left_over",
    "may_be_stray_answer",
    "pair_answers",
    "pair_batch",
    "role_by_name",
    "role_of",
]
