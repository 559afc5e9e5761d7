"""The commands `generate` and `check`."""

from puzzledrop.practice.commands.check import check_command
from puzzledrop.practice.commands.generate import generate_command

__all__ = ["check_command", "generate_command"]
