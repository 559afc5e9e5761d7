"""What `--help` shows: the commands by what people want to do, and examples of each."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import click

_NO_REWRAPPING = "\b"  # click's mark for a paragraph whose lines it must keep


def described(
    summary: str, examples: Sequence[str]
) -> Callable[[Callable[..., Any]], click.Command]:
    """Makes a command, with a summary for the list of commands, and examples for its own help."""
    heading = "Example:" if len(examples) == 1 else "Examples:"
    lines = [_NO_REWRAPPING, heading, *(f"  {example}" for example in examples)]
    return click.command(short_help=summary, epilog="\n".join(lines))


def write_groups(
    formatter: click.HelpFormatter, groups: Mapping[str, Sequence[click.Command]]
) -> None:
    """Lists the commands under their headings, with all the summaries in one column."""
    widest = max(len(str(command.name)) for group in groups.values() for command in group)
    for heading, group in groups.items():
        rows = [(str(command.name).ljust(widest), str(command.short_help)) for command in group]
        with formatter.section(heading):
            formatter.write_dl(rows)
