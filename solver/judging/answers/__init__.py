"""What an answer says, and whether that is right."""

from solver.judging.answers.grading import (
    NO_ANSWER_FORM,
    Judgement,
    can_be_checked,
    describe_value,
    is_same,
    judge_answer,
    other_readings,
)
from solver.judging.answers.reading import (
    A_PROGRAM,
    Answer,
    Unclear,
    answer_text,
    is_a_program,
    plain_answer,
    read_answer,
    reads_as_answer,
)
from solver.judging.answers.whole import judge_whole_answer, whole_answer

__all__ = [
    "A_PROGRAM",
    "NO_ANSWER_FORM",
    "Answer",
    "Judgement",
    "Unclear",
    "answer_text",
    "can_be_checked",
    "describe_value",
    "is_a_program",
    "is_same",
    "judge_answer",
    "judge_whole_answer",
    "other_readings",
    "plain_answer",
    "read_answer",
    "reads_as_answer",
    "whole_answer",
]
