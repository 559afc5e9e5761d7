"""Makes, lists and revokes links to the drop page. `links.py` has their form."""

from functools import partial

from puzzledrop.classroom import links
from puzzledrop.classroom.links import Invitation, Quota
from puzzledrop.console import Console
from puzzledrop.errors import StackError
from puzzledrop.stack import Stack, buckets, in_order


def create_invitation(
    stack: Stack,
    name: str,
    days: float,
    quota: Quota = links.DEFAULT_QUOTA,
    page_url: str | None = None,
) -> str:
    """Gives a new link's token. Only its hash is stored, so it cannot be shown again."""
    token = links.new_token(name)
    key = links.invitation_key(stack.prefix, token)
    invitation = Invitation(name, links.expiry_after(days), quota, page_url=page_url)
    stack.s3.put_object(Bucket=stack.link_bucket, Key=key, Body=invitation.encode())
    return token


def live_invitation(stack: Stack, key: str) -> Invitation | None:
    """Gives the invitation at this key, unless it is gone or has expired."""
    body = buckets.content(stack, stack.link_bucket, key)
    invitation = Invitation.decode(body or b"")
    if invitation and invitation.is_live():
        return invitation
    return None


def live_invitations(stack: Stack) -> list[Invitation]:
    """Lists the live invitations by name, and then by when they expire."""
    keys = buckets.keys(stack, stack.link_bucket, links.folder(stack.prefix))
    found = in_order(partial(live_invitation, stack), keys)
    return sorted(filter(None, found), key=lambda each: (each.name, each.expires))


def revoke(stack: Stack, name: str) -> int:
    """Ends every link of this name, and says how many there were."""
    keys = buckets.keys(stack, stack.link_bucket, links.folder(stack.prefix, name))
    for key in keys:
        stack.s3.delete_object(Bucket=stack.link_bucket, Key=key)
    return len(keys)


def page_url(stack: Stack, console: Console) -> str:
    """Finds the drop page's address, and warns if links to it will not last."""
    if not stack.name:
        return _served_page_url(stack, console)
    if not stack.page_url:
        raise StackError(f"{stack.name} has no drop page. Deploy it with DropPage=on.")
    return stack.page_url


def _served_page_url(stack: Stack, console: Console) -> str:
    api = stack.client("lambda")
    configuration = api.get_function_configuration(FunctionName=stack.function)
    if configuration["Environment"]["Variables"].get(links.END_WITH_SERVE):
        console.warn("This `serve` is temporary, so its links end when it stops.")
    url_config = api.get_function_url_config(FunctionName=stack.function)
    return str(url_config["FunctionUrl"])
