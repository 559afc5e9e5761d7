import click

from puzzledrop.classroom import invitations, links
from puzzledrop.classroom.commands.link_options import as_link_name, days_option
from puzzledrop.classroom.links import Quota
from puzzledrop.commands import TERMINAL, Amount, described_command, target_options
from puzzledrop.errors import CommandError
from puzzledrop.stack import Stack, Target, connect
from puzzledrop.text import counted, printable


@described_command(
    "Make a link through which people can drop files.",
    examples=["puzzledrop invite class-7b --days 14", "puzzledrop invite --list"],
)
@click.argument("name", type=as_link_name, required=False)
@target_options
@days_option(7)
@click.option(
    "--max-files",
    type=click.IntRange(min=1),
    default=links.DEFAULT_FILES,
    show_default=True,
    metavar="N",
    help="How many files the link may upload in its life.",
)
@click.option(
    "--max-mib",
    type=Amount(0, 1 << 30, min_open=True),
    default=links.DEFAULT_MIB,
    show_default=True,
    metavar="N",
    help="How many MiB they may have together.",
)
@click.option("--revoke", is_flag=True, help="End every link of this name at once.")
@click.option("--list", "as_list", is_flag=True, help="List the live links.")
def invite_command(
    name: str | None,
    target: Target,
    days: float,
    max_files: int,
    max_mib: float,
    revoke: bool,
    as_list: bool,
) -> None:
    """Print a link to the drop page. What comes through it is stored under drops/NAME/."""
    if as_list == bool(name) or (as_list and revoke):
        raise CommandError("Give either a NAME or --list.")
    with connect(target) as stack:
        if not name:
            _list(stack)
        elif revoke:
            _revoke(stack, name)
        else:
            _create(stack, name, days, Quota.in_mib(max_files, max_mib))


def _list(stack: Stack) -> None:
    live = invitations.live_invitations(stack)
    for each in live:
        click.echo(printable(f"{each.name}  until {each.expires:%Y-%m-%d %H:%M} UTC"))
    if not live:
        TERMINAL.warn("No link is live.")


def _revoke(stack: Stack, name: str) -> None:
    count = invitations.revoke(stack, name)
    if not count:
        raise CommandError(f"There is no link named {name}. --list shows the live ones.")
    click.echo(f"Revoked {counted(count, 'link', 'links')} named {name}.")


def _create(stack: Stack, name: str, days: float, quota: Quota) -> None:
    page = invitations.page_url(stack, TERMINAL)
    token = invitations.create_invitation(stack, name, days, quota, page)
    click.echo(f"{page}#{token}")
    TERMINAL.warn("Anyone who has this link can drop files until it expires. It is shown only now.")
