"""News of work that goes on, for a person at the command. A program's client shows none."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click

from puzzledrop.output.safe_text import warn

Item = TypeVar("Item")

OUR_COMMAND = "puzzledrop.command"  # in click's `meta`, as the client's caller may use click too


def remark(text: str) -> None:
    if _command():
        warn(text)


def with_progress(label: str, items: Iterable[Item], total: int | None = None) -> Iterator[Item]:
    """The same items. Quick work shows no bar."""
    context = _command()
    # Lines of JSON on the same terminal would tear the bar.
    if (
        not context
        or not sys.stderr.isatty()
        or (sys.stdout.isatty() and context.params.get("as_json"))
    ):
        return iter(items)
    from tqdm import tqdm  # slow to import

    return iter(tqdm(items, label, total, leave=False, unit="", delay=0.3))


def _command() -> click.Context | None:
    context = click.get_current_context(silent=True)
    return context if context and OUR_COMMAND in context.meta else None
