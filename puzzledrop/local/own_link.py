"""The link to the drop page that `serve` makes for its own user."""

import hmac

from puzzledrop.classroom import create_invitation, invitation_key, live_invitation, usage_key
from puzzledrop.stack import buckets
from puzzledrop.stack.resources import Stack

_NAME = "local"
_DAYS = 365
_TOKEN_KEY = "own-token"


def prepare(stack: Stack, page_url: str) -> str:
    """Gives the link, with a fresh quota.

    It is the same after a restart, since a browser's history belongs to its link.
    """
    token = _stored_token(stack)
    key = invitation_key(stack.prefix, token)
    stack.s3.delete_object(Bucket=stack.link_bucket, Key=usage_key(key))
    if not live_invitation(stack, key):
        token = create_invitation(stack, _NAME, _DAYS)
        stack.s3.put_object(Bucket=stack.link_bucket, Key=_TOKEN_KEY, Body=token.encode())
    return f"{page_url}#{token}"


def is_its_token(stack: Stack, token: str) -> bool:
    if not token.startswith(f"{_NAME}."):  # so that a pupil's request costs no further read
        return False
    return hmac.compare_digest(token.encode(errors="replace"), _stored_token(stack).encode())


def _stored_token(stack: Stack) -> str:
    stored = buckets.content(stack, stack.link_bucket, _TOKEN_KEY)
    return stored.decode() if stored else ""
