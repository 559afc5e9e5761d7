"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from solver import registry

Command = TypeVar("Command", bound=Callable[..., None])

OUTPUT_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)


def forms(command: Command) -> Command:
    for option in (
        click.option("--html", type=OUTPUT_FILE, help="Also write a report as one web page."),
        click.option("--csv", type=OUTPUT_FILE, help="Also write a table for a spreadsheet."),
        click.option("--json", "as_json", is_flag=True, help="Print one JSON document a puzzle."),
    ):
        command = option(command)
    return command


def target(command: Command) -> Command:
    """The fields of `stack.Target`."""
    for option in (
        click.option("--profile", help="The AWS profile for --stack."),
        click.option("--region", help="The AWS region for --stack."),
        click.option("--endpoint-url", metavar="URL", help="A running `puzzledrop serve`."),
        click.option("--stack", metavar="NAME", help="A deployed stack."),
    ):
        command = option(command)
    return command


def puzzle(command: Command) -> Command:
    names = click.Choice([puzzle_type.name for puzzle_type in registry.PUZZLES])
    return click.option("--puzzle", type=names, help="Read as this type; do not detect.")(command)
