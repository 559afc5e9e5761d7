import sys
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import BinaryIO

import click
from click.core import ParameterSource

from puzzledrop.classroom import invitations
from puzzledrop.classroom.commands.link_options import as_link_name, days_option
from puzzledrop.classroom.exercises import (
    Exercise,
    enrol,
    exercise_names,
    find_pupil,
    links_sheet,
    rename_pupil,
    revoke_links,
)
from puzzledrop.classroom.pupil_inputs import PupilInput
from puzzledrop.classroom.rosters import checked_name, describe_person, read_roster, tidied_cell
from puzzledrop.commands import (
    OUTPUT_FILE,
    PUZZLE_TYPES,
    TERMINAL,
    Command,
    described_command,
    option_group,
    target_options,
)
from puzzledrop.errors import CommandError
from puzzledrop.report import STDOUT, aligned_columns, check_output, output_kinds, write_output
from puzzledrop.stack import Stack, Target, connect, require_type
from puzzledrop.text import counted, printable
from solver.files.limits import MAX_PUZZLE_BYTES

# What the command can do, and the other options that go with each. The first that is given counts.
_JOBS = {
    "--list": (),
    "--delete": ("--yes",),
    "--remove": ("--yes",),
    "--roster": ("PUZZLE", "--name-column", "--id-column", "--days", "--csv", "--revoke", "--yes"),
    "--rename": ("--yes",),
    "--revoke": ("--yes",),
}


@dataclass(frozen=True)
class _Enrolling:
    puzzle: str | None
    roster: BinaryIO | None
    name_columns: tuple[str, ...]
    id_column: str | None
    days: float
    csv: Path | None


_enrolling: Callable[[Command], Command] = option_group(
    "enrolling",
    _Enrolling,
    click.argument("puzzle", type=PUZZLE_TYPES, required=False),
    click.option("--roster", type=click.File("rb"), help="One name a line, or an exported CSV."),
    click.option(
        "--name-column",
        "name_columns",
        multiple=True,
        metavar="HEADER",
        help="The roster's column of names. Repeat it to join several.",
    ),
    click.option("--id-column", metavar="HEADER", help="The column that tells pupils apart."),
    days_option(30),
    click.option("--csv", type=OUTPUT_FILE, help="Write the links to this new file."),
)


@described_command(
    "Give each pupil a link to an input of their own.",
    examples=[
        "puzzledrop exercise week-2 pet_snake --roster roster.csv --csv links.csv",
        "puzzledrop exercise week-2 --rename Ann Anna",
    ],
)
@click.argument("name", type=as_link_name, required=False)
@_enrolling
@click.option("--revoke", multiple=True, metavar="PUPIL", help="End this pupil's earlier links.")
@click.option("--rename", nargs=2, multiple=True, metavar="OLD NEW", help="Correct a name.")
@click.option("--remove", multiple=True, metavar="PUPIL", help="Delete a pupil and their tries.")
@click.option("--delete", is_flag=True, help="Delete the exercise with all that it stored.")
@click.option("--yes", is_flag=True, help="Delete, or take corrected names, without asking.")
@click.option("--list", "lists", is_flag=True, help="List the exercises.")
@target_options
def exercise_command(
    name: str | None,
    enrolling: _Enrolling,
    revoke: tuple[str, ...],
    rename: tuple[tuple[str, str], ...],
    remove: tuple[str, ...],
    delete: bool,
    yes: bool,
    lists: bool,
    target: Target,
) -> None:
    """Print a link for each pupil, to an input of their own whose answer stays hidden."""
    _check_options()
    revoked = [tidied_cell(pupil) for pupil in revoke]
    if not name:
        with connect(target) as stack:
            _list(stack)
        return
    if enrolling.roster:
        _enrol(target, name, enrolling, enrolling.roster, revoked, yes)
        return

    with connect(target) as stack:
        chosen = Exercise(stack, name)
        if delete:
            _delete(chosen, yes)
        elif remove:
            _remove(chosen, [tidied_cell(pupil) for pupil in remove], yes)
        elif revoked:
            revoke_links(chosen, revoked)
            click.echo(printable(f"Ended the links of {', '.join(revoked)}. Their tries stay."))
        for old, new in rename:
            done = rename_pupil(chosen, tidied_cell(old), checked_name(new))
            click.echo(printable(done))


def _check_options() -> None:
    """Refuses a command line unless all of it serves one job."""
    given = _given_options()
    job = next((each for each in _JOBS if each in given), None)
    if job is None or (job == "--roster" and "PUZZLE" not in given):
        others = ", ".join(each for each in _JOBS if each != "--roster")
        raise CommandError(f"Give either a PUZZLE and --roster, or one of {others}.")

    fitting = [job, *_JOBS[job]]
    if job != "--list":
        fitting.append("NAME")
        if "NAME" not in given:
            raise CommandError("Give the exercise's NAME.")
    for option in given:
        if option not in fitting:
            raise CommandError(f"{option} does not go with {job}. Nothing was changed.")


def _given_options() -> list[str]:
    """Lists the arguments and options on the command line, but not those that choose a stack."""
    context = click.get_current_context()
    of_the_target = {field.name for field in fields(Target)}
    given = []
    for parameter in context.command.params:
        source = context.get_parameter_source(str(parameter.name))
        if source is ParameterSource.COMMANDLINE and parameter.name not in of_the_target:
            is_argument = isinstance(parameter, click.Argument)
            given.append(parameter.human_readable_name if is_argument else parameter.opts[0])
    return given


def _enrol(
    target: Target,
    name: str,
    enrolling: _Enrolling,
    roster: BinaryIO,
    revoked: list[str],
    yes: bool,
) -> None:
    puzzle = str(enrolling.puzzle)
    PupilInput.new(puzzle)  # a type that has no exercises says so before anything is stored
    data = roster.read(MAX_PUZZLE_BYTES + 1)
    found = read_roster(data, enrolling.name_columns, enrolling.id_column)
    if enrolling.csv:
        check_output(enrolling.csv, output_kinds.LINKS)
    for remark in found.remarks:
        TERMINAL.warn(remark)

    with connect(target) as stack:
        require_type(stack, puzzle)
        invited = enrol(
            Exercise(stack, name),
            puzzle=puzzle,
            entries=found.entries,
            page_url=invitations.page_url(stack, TERMINAL),
            days=enrolling.days,
            console=TERMINAL,
            revoked=revoked,
            may_rename=lambda: yes or (sys.stdin.isatty() and _agrees("Are they the same people?")),
        )
    text = links_sheet(invited)
    if enrolling.csv:
        write_output(enrolling.csv, text)
    else:
        # Only a spreadsheet needs the byte-order mark.
        write_output(STDOUT, text.removeprefix("\ufeff"))
    if found.may_lack_a_pupil:
        sys.exit(1)


def _list(stack: Stack) -> None:
    rows = [["name", "puzzle", "pupils", "started"]]
    for name in exercise_names(stack):
        listed = Exercise(stack, name)
        roster = listed.roster_if_any()
        if roster:
            rows.append([name, roster.puzzle, str(len(roster.pupils)), str(len(listed.records()))])
    if len(rows) == 1:
        TERMINAL.warn("There are no exercises.")
        return
    columns = [list(column) for column in zip(*rows, strict=True)]
    click.echo("\n".join(aligned_columns(columns, TERMINAL)))


def _delete(chosen: Exercise, yes: bool) -> None:
    if not chosen.is_stored():
        raise chosen.not_found()
    roster = chosen.roster_if_any()
    pupils = counted(len(roster.pupils) if roster else 0, "pupil", "pupils")
    started = len(chosen.records())
    _confirm(f"{chosen.name}: the links and inputs of {pupils}, and the tries of {started}", yes)
    chosen.delete()
    click.echo(f"Deleted {chosen.name}.")


def _remove(chosen: Exercise, names_or_ids: list[str], yes: bool) -> None:
    roster = chosen.roster()
    found = [find_pupil(chosen, roster, each) for each in names_or_ids]
    pupils = {pupil.id: pupil for pupil in found}.values()
    losses = []
    for pupil in pupils:
        tries = counted(len(chosen.history(pupil)), "try", "tries")
        losses.append(f"{describe_person(pupil)} with their links, input and {tries}")
    _confirm("; ".join(losses), yes)

    for pupil in pupils:
        chosen.remove(pupil)
        click.echo(printable(f"Removed {describe_person(pupil)}."))


def _confirm(what: str, yes: bool) -> None:
    TERMINAL.warn(f"This deletes {what}. It cannot be undone.")
    if not (yes or _agrees("Delete?")):
        raise CommandError("Nothing was deleted. To delete without being asked, add --yes.")


def _agrees(question: str) -> bool:
    click.echo(f"{question} [y/N]: ", nl=False, err=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
