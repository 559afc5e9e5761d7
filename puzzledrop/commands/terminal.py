"""The console of a command: results on standard output, and all else on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import click

from puzzledrop.console import Console, Item
from puzzledrop.text import printable


class Terminal(Console):
    def print(self, text: str) -> None:
        click.echo(text)

    def warn(self, text: str) -> None:
        click.echo(printable(text), err=True)

    def progress(
        self, label: str, items: Iterable[Item], total: int | None = None
    ) -> Iterator[Item]:
        if not sys.stderr.isatty() or _prints_json_to_the_screen():
            return iter(items)
        from tqdm import tqdm  # slow to import

        return iter(tqdm(items, label, total, leave=False, unit="", delay=0.3))

    @contextmanager
    def meter(self, label: str) -> Iterator[Callable[[int, int], None]]:
        from tqdm import tqdm  # slow to import

        is_hidden = not sys.stderr.isatty()
        with tqdm(
            desc=label,
            leave=False,
            unit="",
            delay=0.3,
            miniters=0,
            smoothing=0.05,
            disable=is_hidden,
        ) as bar:

            def show(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            yield show

    def style(self, text: str, colour: str | None = None, bold: bool = False) -> str:
        return click.style(text, fg=colour, bold=bold or None)


TERMINAL = Terminal()


def _prints_json_to_the_screen() -> bool:
    """Lines of JSON on the same screen would tear a progress bar."""
    return sys.stdout.isatty() and bool(click.get_current_context().params.get("as_json"))
