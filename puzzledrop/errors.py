"""Errors that say in one line what went wrong. A command that meets one ends with status 2."""


class PuzzledropError(Exception):
    pass


class CommandError(PuzzledropError):
    """The command was asked for something that it cannot do."""


class StackError(PuzzledropError):
    """The stack cannot be found or reached, or it refused a request."""


class InputError(PuzzledropError):
    """An input cannot be read, or is of a type that the client does not take."""


class ResultTimeout(PuzzledropError, TimeoutError):
    """A call ran out of time. What was uploaded stays, and may yet be answered."""
