"""A progress bar on standard error, if that is a terminal."""

import itertools
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    with click.progressbar(
        itertools.count() if total is None else range(total),
        label=label,
        show_pos=True,
        file=sys.stderr,
        hidden=not sys.stderr.isatty(),
    ) as bar:
        yield bar.update
