"""What `--help` shows of a command: its summary and its examples."""

from collections.abc import Callable, Sequence
from typing import Any

import click

_NO_REWRAPPING = "\b"  # click's mark for a paragraph whose lines it must keep


def described_command(
    summary: str, examples: Sequence[str]
) -> Callable[[Callable[..., Any]], click.Command]:
    """Makes a command, with a summary for the list of commands, and examples for its own help."""
    heading = "Example:" if len(examples) == 1 else "Examples:"
    lines = [_NO_REWRAPPING, heading, *(f"  {example}" for example in examples)]
    return click.command(short_help=summary, epilog="\n".join(lines))
