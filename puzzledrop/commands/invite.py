import math
import re

import click

from handlers.drop import links
from puzzledrop.commands import options
from puzzledrop.errors import CommandError
from puzzledrop.output.safe_text import printable, warn
from puzzledrop.remote import invitations
from puzzledrop.remote.connecting import Target, connect
from puzzledrop.remote.stack import Stack


@click.command()
@click.argument("name", required=False)
@options.target
@click.option(
    "--days",
    type=click.FloatRange(0, 3650, min_open=True),
    default=7,
    show_default=True,
    metavar="N",
    help="How long the link works.",
)
@click.option("--revoke", is_flag=True, help="End every link of this name at once.")
@click.option("--list", "as_list", is_flag=True, help="List the live links.")
def invite(name: str | None, target: Target, days: float, revoke: bool, as_list: bool) -> None:
    """Print a link to the drop page. What comes through it is stored under drops/NAME/."""
    if as_list == bool(name) or (as_list and revoke):
        raise CommandError("Give either a NAME or --list.")
    if name and not re.fullmatch(links.NAME, name):
        raise CommandError("A name has up to 64 of a-z, A-Z, 0-9, - and _.")
    if math.isnan(days):
        raise CommandError("--days takes a number.")
    with connect(target) as stack:
        if not name:
            live = invitations.live(stack)
            for each in live:
                click.echo(printable(f"{each.name}  until {each.expires:%Y-%m-%d %H:%M} UTC"))
            if not live:
                warn("No link is live.")
        elif revoke:
            if not (count := invitations.revoke(stack, name)):
                raise CommandError(f"There is no link named {name}. --list shows the live ones.")
            click.echo(f"Revoked {count} link{'' if count == 1 else 's'} named {name}.")
        else:
            click.echo(f"{_page_url(stack)}#{invitations.create(stack, name, days)}")
            warn("Anyone who has this link can drop files until it expires. It is shown only now.")


def _page_url(stack: Stack) -> str:
    if not stack.name:
        reply = stack.client("lambda").get_function_url_config(FunctionName=stack.function)
        return str(reply["FunctionUrl"])
    if not stack.page_url:
        raise CommandError(f"{stack.name} has no drop page. Deploy it with DropPage=on.")
    return stack.page_url
