import json
import time
from contextlib import nullcontext, suppress
from dataclasses import asdict

import click

from puzzledrop.classroom import exercises, standings
from puzzledrop.classroom.standings import Standing
from puzzledrop.commands import options
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.report import html, safe_files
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
    shown = None
    with connect(target) as stack, suppress(KeyboardInterrupt) if watch else nullcontext():
        for roster, histories in exercises.watch(stack, name):
            pupils = zip(roster.pupils, histories, strict=True)
            rows = [standings.standing(pupil.name, roster.puzzle, tries) for pupil, tries in pupils]
            if rows != shown:
                _show(shown := rows, outputs, outputs.title or name, watch)
            if not watch:
                return
            time.sleep(_WATCH_SECONDS)


def _show(rows: list[Standing], outputs: Outputs, title: str, watch: bool) -> None:
    if outputs.as_json:
        click.echo("\n".join(json.dumps(asdict(row)) for row in rows))
    elif not outputs.takes_stdout:
        if watch:
            click.clear()
        click.echo("\n".join(standings.as_table(TERMINAL, rows)))
    if outputs.csv:
        safe_files.replace(outputs.csv, standings.as_csv(rows))
    if outputs.html:
        refresh = _WATCH_SECONDS if watch else None
        safe_files.replace(
            outputs.html,
            html.render(
                "standings", "puzzledrop.classroom", title=title, rows=rows, refresh=refresh
            ),
        )
