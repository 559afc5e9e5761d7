"""The options that name a link, and say how long it works."""

import re
from collections.abc import Callable

import click

from puzzledrop.classroom import links
from puzzledrop.commands import Amount, Command


def days_option(default: int) -> Callable[[Command], Command]:
    return click.option(
        "--days",
        type=Amount(0, 3650, min_open=True),
        default=default,
        show_default=True,
        metavar="N",
        help="How long a link works.",
    )


def as_link_name(text: str) -> str:
    if not re.fullmatch(links.NAME, text):
        raise click.BadParameter("A name has up to 64 of a-z, A-Z, 0-9, - and _.")
    return text
