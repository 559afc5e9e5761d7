"""Prints `docs/reference/options.md`, which is made from the commands' own help."""

import click

from puzzledrop.cli import main

_WIDTH = 100
_START = """# Options

This page has the `--help` of every command, and `make docs` writes it.
[Commands](commands.md) explains what the commands do.
"""


def page() -> str:
    top = click.Context(
        main, info_name="puzzledrop", terminal_width=_WIDTH, **main.context_settings
    )
    sections = [_START, _block(top)]
    for name, command in main.commands.items():
        sections.append(f"## {name}\n")
        sections.append(_block(click.Context(command, parent=top, info_name=name)))
    return "\n".join(sections)


def _block(context: click.Context) -> str:
    return f"```text\n{context.get_help()}\n```\n"


if __name__ == "__main__":
    print(page(), end="")
