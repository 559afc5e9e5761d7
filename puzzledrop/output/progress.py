"""A progress bar on standard error, if that is a terminal."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click

Item = TypeVar("Item")


def with_progress(label: str, items: Iterable[Item], total: int | None = None) -> Iterator[Item]:
    """The same items. Quick work shows no bar."""
    context = click.get_current_context(silent=True)
    # Lines of JSON on the same terminal would tear the bar.
    if (
        not context
        or not sys.stderr.isatty()
        or (sys.stdout.isatty() and context.params.get("as_json"))
    ):
        return iter(items)
    from tqdm import tqdm  # slow to import

    return iter(tqdm(items, label, total, leave=False, unit="", delay=0.3))
