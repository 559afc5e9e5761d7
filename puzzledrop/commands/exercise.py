from pathlib import Path
from typing import BinaryIO

import click

from puzzledrop.classroom import exercises, invitations, rosters
from puzzledrop.commands import options
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.errors import CommandError
from puzzledrop.report import safe_files, spreadsheet
from puzzledrop.stack.connecting import Target, connect
from solver.files.limits import MAX_PUZZLE_BYTES


@click.command()
@click.argument("name", type=options.as_link_name)
@click.argument("puzzle", type=options.PUZZLE_TYPES, required=False)
@click.option(
    "--roster", type=click.File("rb"), help="One name a line, or CSV with a `name` column."
)
@options.days(30)
@click.option("--csv", type=options.OUTPUT_FILE, help="Write the links to this file.")
@click.option("--revoke", multiple=True, metavar="PUPIL", help="End this pupil's earlier links.")
@click.option("--delete", is_flag=True, help="Delete the exercise with all that it stored.")
@click.option("--yes", is_flag=True, expose_value=False)
@options.target
def exercise(
    name: str,
    puzzle: str | None,
    roster: BinaryIO | None,
    days: float,
    csv: Path | None,
    revoke: tuple[str, ...],
    delete: bool,
    target: Target,
) -> None:
    """Print a link for each pupil, to an input of their own whose answer stays hidden."""
    if delete and not roster:
        _delete(target, name)
        return
    if delete or not puzzle or not roster:
        raise CommandError("Give either a PUZZLE and --roster, or --delete.")
    names = rosters.read(roster.read(MAX_PUZZLE_BYTES + 1))
    revoked = [rosters.tidied(pupil) for pupil in revoke]
    if csv:
        safe_files.check(csv, [getattr(roster, "name", "-")])
        safe_files.check_kind(csv, "link")
    with connect(target) as stack:
        page = invitations.page_url(stack, TERMINAL)
        tokens = exercises.enrol(stack, name, puzzle, names, days, revoked, TERMINAL)
    _write_links(names, [f"{page}#{token}" for token in tokens], csv)


def _delete(target: Target, name: str) -> None:
    with connect(target) as stack:
        count = exercises.delete(stack, name)
    if not count:
        raise CommandError(f"There is no exercise named {name}.")
    click.echo(f"Deleted {name}, which had {count} objects.")


def _write_links(names: list[str], links: list[str], csv: Path | None) -> None:
    rows = [{"name": name, "link": link} for name, link in zip(names, links, strict=True)]
    text = spreadsheet.table(("name", "link"), rows)
    if csv:
        safe_files.replace(csv, text)
    else:
        # Only a spreadsheet needs the byte-order mark.
        safe_files.replace(safe_files.STDOUT, text.removeprefix("\ufeff"))
