"""Where the library's output goes. A command passes in its terminal, and the client nothing."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")


class Console:
    """Shows nothing. `commands/terminal.py` has the one that a person sees."""

    def print(self, text: str) -> None:
        """Shows a line of the work's result. Users' text in it must be `printable` already."""

    def warn(self, text: str) -> None:
        """Shows a remark beside the result. The text may be anything."""

    def progress(
        self, label: str, items: Iterable[Item], total: int | None = None
    ) -> Iterator[Item]:
        """Gives the same items, and shows how many have passed."""
        return iter(items)

    @contextmanager
    def meter(self, label: str) -> Iterator[Callable[[int, int], None]]:
        """Gives a function that shows how many are done, of a total that may change."""
        yield lambda done, total: None

    def style(self, text: str, colour: str | None = None, bold: bool = False) -> str:
        """Gives the text as it should be printed to look like this."""
        return text


SILENT = Console()
