"""The Python client, the command line, its reports, and the local stack."""

from puzzledrop.client import Client
from puzzledrop.errors import InputError, PuzzledropError, ResultTimeout, StackError
from solver.results import Archive, Rejected, Solved

__all__ = [
    "Archive",
    "Client",
    "InputError",
    "PuzzledropError",
    "Rejected",
    "ResultTimeout",
    "Solved",
    "StackError",
]
