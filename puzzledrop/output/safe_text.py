"""Keeps users' text from acting on a terminal."""

import click


def printable(text: str) -> str:
    """Control codes, line ends and direction marks become visible escapes."""
    if text.isprintable():
        return text
    return "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in text)


def width(text: str) -> int:
    """How many terminal cells printable text takes."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # its tables are slow to import

    return wcswidth(text)


def warn(text: str) -> None:
    click.echo(printable(text), err=True)
