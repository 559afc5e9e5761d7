import json
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict

import click

from puzzledrop.classroom import standings
from puzzledrop.classroom.standings import Standing
from puzzledrop.commands import options
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.report import safe_files
from puzzledrop.report.outputs import Outputs
from puzzledrop.stack.connecting import Target, connect

_WATCH_SECONDS = 3


@click.command()
@click.argument("name", type=options.as_link_name)
@click.option("--watch", is_flag=True, help="Keep it fresh until Ctrl-C.")
@options.outputs
@options.target
def board(name: str, watch: bool, outputs: Outputs, target: Target) -> None:
    """Print how far each pupil has come in an exercise."""
    outputs.check(())
    safe_files.check_kind(outputs.csv, "parts_solved")
    title = outputs.title or name
    with connect(target) as stack:
        rounds = standings.watch(stack, name)
        if watch:
            with suppress(KeyboardInterrupt):
                _show_changes(rounds, outputs, title)
        else:
            _show(next(rounds), outputs, title, watch=False)


def _show_changes(rounds: Iterator[list[Standing]], outputs: Outputs, title: str) -> None:
    shown = None
    for rows in rounds:
        if rows != shown:
            _show(rows, outputs, title, watch=True)
            shown = rows
        time.sleep(_WATCH_SECONDS)


def _show(rows: list[Standing], outputs: Outputs, title: str, watch: bool) -> None:
    if outputs.as_json:
        click.echo("\n".join(json.dumps(asdict(row)) for row in rows))
    elif not outputs.takes_stdout:
        if watch:
            click.clear()
        click.echo("\n".join(standings.as_table(rows, TERMINAL)))
    if outputs.csv:
        safe_files.replace(outputs.csv, standings.as_csv(rows))
    if outputs.html:
        refresh = _WATCH_SECONDS if watch else None
        safe_files.replace(outputs.html, standings.as_html(rows, title, refresh))
