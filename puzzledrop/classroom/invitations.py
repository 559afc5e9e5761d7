"""Makes, lists and revokes links to the drop page. `handlers/drop/links.py` has their form."""

import secrets
from datetime import UTC, datetime, timedelta
from functools import partial

from puzzledrop.classroom import links
from puzzledrop.classroom.links import Invitation
from puzzledrop.console import Console
from puzzledrop.errors import StackError
from puzzledrop.stack import buckets
from puzzledrop.stack.resources import Stack
from puzzledrop.stack.threads import in_order

DEFAULT_FILES, DEFAULT_MIB = 10_000, 2048


def create(
    stack: Stack, name: str, days: float, files: int = DEFAULT_FILES, mib: float = DEFAULT_MIB
) -> str:
    """The link's token. Only its hash is stored, so it cannot be shown again."""
    token = f"{name}.{secrets.token_hex(links.SECRET_BYTES)}"
    expires = datetime.now(UTC) + timedelta(days=days)
    body = Invitation(name, expires, (files, int(mib * (1 << 20)))).encode()
    stack.s3.put_object(Bucket=stack.link_bucket, Key=links.key_of(stack.prefix, token), Body=body)
    return token


def if_live(stack: Stack, key: str) -> Invitation | None:
    invitation = Invitation.decode(buckets.content(stack, stack.link_bucket, key) or b"")
    return invitation if invitation and invitation.is_live() else None


def live(stack: Stack) -> list[Invitation]:
    found = in_order(partial(if_live, stack), _keys(stack, None))
    return sorted(filter(None, found), key=lambda each: (each.name, each.expires))


def revoke(stack: Stack, name: str) -> int:
    """Ends every link of this name, and says how many there were."""
    keys = _keys(stack, name)
    for key in keys:
        stack.s3.delete_object(Bucket=stack.link_bucket, Key=key)
    return len(keys)


def page_url(console: Console, stack: Stack) -> str:
    if stack.name:
        if not stack.page_url:
            raise StackError(f"{stack.name} has no drop page. Deploy it with DropPage=on.")
        return stack.page_url
    api, function = stack.client("lambda"), {"FunctionName": stack.function}
    variables = api.get_function_configuration(**function)["Environment"]["Variables"]
    if variables.get(links.END_WITH_SERVE):
        console.warn("This `serve` has no --data folder, so its links end when it stops.")
    return str(api.get_function_url_config(**function)["FunctionUrl"])


def _keys(stack: Stack, name: str | None) -> list[str]:
    return list(buckets.keys(stack, stack.link_bucket, links.folder(stack.prefix, name)))
