"""The commands `exercise`, `board` and `invite`."""

from puzzledrop.classroom.commands.board import board_command
from puzzledrop.classroom.commands.exercise import exercise_command
from puzzledrop.classroom.commands.invite import invite_command

__all__ = ["board_command", "exercise_command", "invite_command"]
