"""A teacher's side of an exercise: who takes part, and how far each has come."""

from puzzledrop.classroom.exercises.board_table import board_lines
from puzzledrop.classroom.exercises.enrolment import enrol, find_pupil, rename_pupil, revoke_links
from puzzledrop.classroom.exercises.sheets import grades_sheet, links_sheet
from puzzledrop.classroom.exercises.standings import Board, BoardRow, watch_board
from puzzledrop.classroom.exercises.stored_exercise import Exercise, exercise_names

__all__ = [
    "Board",
    "BoardRow",
    "Exercise",
    "board_lines",
    "enrol",
    "exercise_names",
    "find_pupil",
    "grades_sheet",
    "links_sheet",
    "rename_pupil",
    "revoke_links",
    "watch_board",
]
