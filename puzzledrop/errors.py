"""The error that ends a command with one line and exit status 2."""

import click

from puzzledrop.output.safe_text import printable


class CommandError(click.ClickException):
    exit_code = 2

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))
