import json
import time
from collections.abc import Iterator
from contextlib import suppress

import click

from puzzledrop.classroom.commands.link_options import as_link_name
from puzzledrop.classroom.exercises import (
    Board,
    BoardRow,
    Exercise,
    board_lines,
    grades_sheet,
    watch_board,
)
from puzzledrop.commands import TERMINAL, described_command, output_options, target_options
from puzzledrop.pictures import render_page
from puzzledrop.report import Outputs, write_output
from puzzledrop.report.output_kinds import BOARD, GRADES
from puzzledrop.stack import Target, connect

_WATCH_SECONDS = 3


@described_command(
    "Show how far each pupil has come.", examples=["puzzledrop board week-1 --csv grades.csv"]
)
@click.argument("name", metavar="NAME...", type=as_link_name, nargs=-1, required=True)
@click.option("--watch", is_flag=True, help="Keep it fresh until Ctrl-C.")
@click.option("--show-answers", is_flag=True, help="Show each pupil's right answers too.")
@output_options
@target_options
def board_command(
    name: tuple[str, ...], watch: bool, show_answers: bool, outputs: Outputs, target: Target
) -> None:
    """Print how far each pupil has come in an exercise, or in several."""
    outputs.check(GRADES, BOARD)
    with connect(target) as stack:
        exercises = [Exercise(stack, each) for each in dict.fromkeys(name)]
        rounds = watch_board(exercises, show_answers)
        if watch:
            with suppress(KeyboardInterrupt):
                _show_changes(rounds, outputs)
        else:
            _show(next(rounds), outputs, watch=False)


def _show_changes(rounds: Iterator[Board], outputs: Outputs) -> None:
    shown = None
    for latest in rounds:
        if latest != shown:
            outputs.check(GRADES, BOARD)  # the user may have saved a file there since
            _show(latest, outputs, watch=True)
            shown = latest
        time.sleep(_WATCH_SECONDS)


def _show(board: Board, outputs: Outputs, watch: bool) -> None:
    if outputs.as_json:
        for row in board.rows:
            click.echo(json.dumps(_as_fields(row, board)))
    elif not outputs.takes_stdout:
        if watch:
            click.clear()
        click.echo("\n".join(board_lines(board, TERMINAL)))
    if outputs.csv:
        write_output(outputs.csv, grades_sheet(board))
    if outputs.html:
        title = outputs.title or ", ".join(board.part_numbers)
        refresh = _WATCH_SECONDS if watch else None
        page = render_page(
            "puzzledrop.classroom.commands",
            "standings.html",
            title=title,
            refresh=refresh,
            board=board,
        )
        write_output(outputs.html, page)


def _as_fields(row: BoardRow, board: Board) -> dict[str, object]:
    who = {"name": row.pupil.name, "ids": row.pupil.ids}
    by_exercise = {name: standing.fields for name, standing in row.standings.items()}
    if board.only_exercise:
        return {**who, **by_exercise[board.only_exercise]}
    return {**who, "parts_solved": row.parts_solved, "tries": row.tries, "exercises": by_exercise}
