"""Makes users' text safe and short enough to show."""

import re
from collections.abc import Sequence

# Between two letters of Persian or an Indian script, a joiner is part of the spelling.
_MAY_ACT = re.compile(r"(?!(?<=[\u0600-\u0dff])[\u200c\u200d])[^ -~]")


def printable(text: str) -> str:
    """Control codes, line ends and direction marks become visible escapes."""
    if text.isprintable():
        return text
    return _MAY_ACT.sub(lambda m: m[0] if m[0].isprintable() else ascii(m[0])[1:-1], text)


def width(text: str) -> int:
    """How many terminal cells printable text takes."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # its tables are slow to import

    return wcswidth(text)


def clipped(text: str, most: int = 300) -> str:
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-most // 2 :]}"


def some_of(names: Sequence[str], most: int) -> str:
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def counted(count: int, one: str, many: str) -> str:
    return f"1 {one}" if count == 1 else f"{count:,} {many}"


def named_parts(numbers: Sequence[int]) -> str:
    """Gives "part 1" or "parts 1, 2 and 3"."""
    *others, last = map(str, numbers)
    return f"parts {', '.join(others)} and {last}" if others else f"part {last}"
