"""The link to the drop page that `serve` makes for its own user."""

from puzzledrop.classroom import invitations, links
from puzzledrop.stack import buckets
from puzzledrop.stack.resources import Stack

_NAME = "local"
_DAYS = 365
_TOKEN_KEY = "own-token"


def prepare(stack: Stack, page_url: str) -> str:
    """Gives the link, with a fresh quota.

    It is the same after a restart, since a browser's history belongs to its link.
    """
    stored = buckets.content(stack, stack.link_bucket, _TOKEN_KEY)
    token = stored.decode() if stored else ""
    key = links.key_of(stack.prefix, token)
    stack.s3.delete_object(Bucket=stack.link_bucket, Key=links.usage_key(key))
    if not invitations.if_live(stack, key):
        token = invitations.create(stack, _NAME, _DAYS)
        stack.s3.put_object(Bucket=stack.link_bucket, Key=_TOKEN_KEY, Body=token.encode())
    return f"{page_url}#{token}"
