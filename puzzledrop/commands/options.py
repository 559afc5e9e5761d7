"""Options that several commands share."""

import functools
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from puzzledrop.client import TIMEOUT
from puzzledrop.report import Outputs
from puzzledrop.stack import Target
from solver.judging import is_a_named_layout
from solver.puzzles import registry

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

ANY_PATH: click.Path = click.Path(readable=False, allow_dash=True)  # for the shell's completion
OUTPUT_FILE: click.Path = click.Path(dir_okay=False, allow_dash=True, path_type=Path)


class _PuzzleTypes(click.Choice[str]):
    """Looks the types up when they are needed, so that importing a command loads no package."""

    def __init__(self) -> None:
        self.case_sensitive = True

    @property
    def choices(self) -> Sequence[str]:  # type: ignore[override]
        return [puzzle_type.name for puzzle_type in registry.types()]


PUZZLE_TYPES: click.Choice[str] = _PuzzleTypes()


class Amount(click.FloatRange):
    """A number in a range. It refuses "nan", which click would let through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail("It takes a number.", param, ctx)
        return number


def _as_layout(context: click.Context, option: click.Parameter, text: str | None) -> str | None:
    if text is None or is_a_named_layout(text):
        return text
    try:
        pattern = re.compile(text)
    except re.error as error:
        raise click.BadParameter(f"It is no regular expression: {error}.") from error
    if not pattern.groups:
        raise click.BadParameter(
            "Give canvas, moodle, teams, depth=N, or a pattern with (a group) for the name."
        )
    return text


def option_group(name: str, kind: type, *options: Decorator) -> Any:
    """Adds the options to a command, which gets them as one dataclass, in the argument `name`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def grouped(**values: Any) -> None:
            members = {field.name: values.pop(field.name) for field in fields(kind)}
            values[name] = kind(**members)
            command(**values)

        decorated: Command = grouped
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


output_options: Decorator = option_group(
    "outputs",
    Outputs,
    click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each row."),
    click.option("--csv", type=OUTPUT_FILE, help="Also write a table for a spreadsheet."),
    click.option("--html", type=OUTPUT_FILE, help="Also write a report as one web page."),
    click.option("--title", metavar="TEXT", help="The web page's heading."),
)
target_options: Decorator = option_group(
    "target",
    Target,
    click.option("--stack", metavar="NAME", help="A deployed stack."),
    click.option(
        "--endpoint-url",
        metavar="URL",
        help="A `puzzledrop serve` at another address than the default.",
    ),
    click.option("--region", help="The AWS region for --stack."),
    click.option("--profile", help="The AWS profile for --stack."),
)
paths: Decorator = click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=ANY_PATH
)
answers: Decorator = click.option(
    "--answers",
    type=ANY_PATH,
    help="Take the answers from this folder or archive. Each top folder in it is one hand-in.",
)
hand_in: Decorator = click.option(
    "--hand-in",
    metavar="LAYOUT",
    callback=_as_layout,
    help="Whose each file in --answers is: canvas, moodle, teams, depth=N or a regular expression.",
)
part: Decorator = click.option(
    "--part",
    type=click.IntRange(min=1),
    metavar="N",
    help="Print this part's answer, and require it of each answer file.",
)
prefix: Decorator = click.option(
    "--prefix", default="", metavar="TEXT", help="Only the keys that start with this."
)
puzzle_type: Decorator = click.option(
    "--puzzle", "puzzle_type", type=PUZZLE_TYPES, help="Read as this type; do not detect."
)
timeout: Decorator = click.option(
    "--timeout",
    type=Amount(min=0),
    default=TIMEOUT,
    show_default=True,
    metavar="SECONDS",
    help="How long the work with the stack may take.",
)
