"""Admits a visitor who has a live link, to a folder of their own: `drops/NAME/VISITOR/`.

VISITOR is a hash of a secret that only their browser has.
"""

import hashlib
import os
import re
from dataclasses import dataclass

from puzzledrop.classroom import links
from puzzledrop.classroom.links import Invitation
from puzzledrop.classroom.page import objects
from puzzledrop.classroom.page.web import Fields, Refusal
from puzzledrop.store.drop_keys import DROPS

NOT_VALID = (
    "This link is not valid. It is cut short, or has been revoked, or the stack's PuzzlePrefix "
    "has changed since it was made. Ask for a new one."
)


@dataclass(frozen=True)
class Visit:
    invitation: Invitation
    folder: str
    link_key: str


def admit(fields: Fields) -> Visit:
    token = str(fields.get("link"))
    if not links.is_token(token):
        raise Refusal(401, NOT_VALID)
    link_key = links.invitation_key(objects.prefix(), token)
    invitation = Invitation.decode(objects.read("LINK_BUCKET", link_key).body)
    if not invitation:
        raise Refusal(401, NOT_VALID)
    if not invitation.is_live():
        raise Refusal(401, "This link has expired. Ask for a new one.")

    secret = str(fields.get("visitor"))
    if not re.fullmatch("[0-9a-f]{32}", secret):
        raise Refusal(400, "The request names no visitor.")
    visitor = hashlib.sha256(secret.encode()).hexdigest()[:20]
    link_name = token.partition(".")[0]
    folder = f"{objects.prefix()}{DROPS}{link_name}/{visitor}/"
    return Visit(invitation, folder, link_key)


def describe_link(visit: Visit, fields: Fields) -> Fields:
    """Gives the link's name and when it expires, which is None if it ends with `serve`."""
    ends_with_serve = os.environ.get(links.END_WITH_SERVE)
    expires = None if ends_with_serve else visit.invitation.expires.isoformat()
    return {"name": visit.invitation.name, "expires": expires}
