"""Makes an exercise, reads its progress, and deletes it. `exercise_keys.py` says where it is."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any

from handlers.s3 import put_if_unchanged
from puzzledrop.classroom import links, tries
from puzzledrop.classroom.exercise_keys import ExerciseKeys
from puzzledrop.classroom.links import Invitation
from puzzledrop.classroom.pupil_inputs import PupilInput
from puzzledrop.classroom.stored_rosters import Pupil, Roster
from puzzledrop.classroom.tries import Try
from puzzledrop.console import Console
from puzzledrop.errors import CommandError
from puzzledrop.stack import buckets
from puzzledrop.stack.resources import Stack
from puzzledrop.stack.threads import in_order
from puzzledrop.text import some_of


@dataclass(frozen=True)
class _Invited:
    pupil: Pupil
    token: str


def enrol(
    stack: Stack,
    name: str,
    puzzle: str,
    names: Sequence[str],
    days: float,
    revoked_names: Sequence[str],
    console: Console,
) -> list[str]:
    """Gives a new token for each name, and makes an input for each pupil who is new.

    Earlier links go on working, except those of the revoked pupils. A pupil leaves the exercise
    only by being both revoked and absent from `names`.
    """
    keys = ExerciseKeys(stack.prefix, name)
    roster = _read_roster(stack, keys) or Roster(puzzle)
    if roster.puzzle != puzzle:
        raise CommandError(f"{name} is a {roster.puzzle} exercise. Choose another name.")
    revoked = [_enrolled_pupil(roster, name, each) for each in revoked_names]

    invite = partial(_invite, stack, keys, roster, links.expiry_after(days))
    invited = list(console.progress("Making inputs", in_order(invite, names), len(names)))
    present = {each.pupil.id: each.pupil for each in invited}

    kept = {
        pupil.id: pupil for pupil in roster.pupils if pupil.id in present or pupil not in revoked
    }
    absent = sorted(pupil.name for pupil in kept.values() if pupil.id not in present)
    if absent:
        console.warn(f"Not in this roster, but on the board until --revoke: {some_of(absent, 5)}")
    pupils = kept | present
    _write_roster(stack, keys, replace(roster, pupils=tuple(pupils.values())))

    for pupil in revoked:
        for key in pupil.link_keys:
            stack.s3.delete_object(Bucket=stack.link_bucket, Key=key)
    return [each.token for each in invited]


def _enrolled_pupil(roster: Roster, exercise: str, name: str) -> Pupil:
    pupil = _find(roster, name)
    if not pupil:
        raise CommandError(f"{exercise} has no pupil named {name}.")
    return pupil


def _invite(
    stack: Stack, keys: ExerciseKeys, roster: Roster, expires: datetime, name: str
) -> _Invited:
    """Stores a new link for this pupil, and first an input if they have none."""
    pupil = _find(roster, name)
    if not pupil:
        pupil = Pupil(name, id=secrets.token_hex(8))
        own_input = PupilInput.new(roster.puzzle).encode()
        stack.s3.put_object(Bucket=stack.link_bucket, Key=keys.input(pupil.id), Body=own_input)

    token = links.new_pupil_token(keys.name)
    link_key = links.key_of(stack.prefix, token)
    invitation = Invitation(keys.name, expires, pupil=pupil.id, puzzle=roster.puzzle)
    stack.s3.put_object(Bucket=stack.link_bucket, Key=link_key, Body=invitation.encode())
    return _Invited(replace(pupil, link_keys=(*pupil.link_keys, link_key)), token)


def _find(roster: Roster, name: str) -> Pupil | None:
    wanted = name.casefold()
    return next((pupil for pupil in roster.pupils if pupil.name.casefold() == wanted), None)


def right_answers(stack: Stack, name: str, pupil: Pupil) -> tuple[str, ...]:
    key = ExerciseKeys(stack.prefix, name).input(pupil.id)
    return PupilInput.decode(buckets.content(stack, stack.link_bucket, key) or b"").answers()


def watch(stack: Stack, name: str) -> Iterator[tuple[Roster, list[list[Try]]]]:
    """Gives each pupil's tries, again and again. A round reads only the records that changed."""
    keys = ExerciseKeys(stack.prefix, name)
    known: dict[str, tuple[int, list[Try]]] = {}  # with its size, since a record only grows

    def history(pupil: Pupil) -> list[Try]:
        key = keys.progress(pupil.id)
        size = sizes.get(key, 0)
        known_size, found = known.get(key, (0, []))
        if size != known_size:
            body = buckets.content(stack, stack.link_bucket, key)
            found = tries.decode(body, partial(right_answers, stack, name, pupil))
        known[key] = (size, found)
        return found

    while roster := _read_roster(stack, keys):
        sizes = buckets.keys(stack, stack.link_bucket, keys.progress_folder)
        yield roster, list(in_order(history, roster.pupils))
    raise CommandError(f"There is no exercise named {name}.")


def delete(stack: Stack, name: str) -> int:
    """Deletes every version of all that the exercise stored, and says how many that was."""
    keys = ExerciseKeys(stack.prefix, name)
    # The links go first, so that no pupil adds a try meanwhile.
    count = _delete_folder(stack, stack.link_bucket, keys.links_folder)
    count += _delete_folder(stack, stack.puzzle_bucket, keys.folder)
    count += _delete_folder(stack, stack.link_bucket, keys.progress_folder)
    count += _delete_folder(stack, stack.link_bucket, keys.folder)
    count += _delete_folder(stack, stack.results_bucket, keys.folder)
    return count


def _delete_folder(stack: Stack, bucket: str, folder: str) -> int:
    versions: list[Any] = []
    paginator = stack.s3.get_paginator("list_object_versions")
    for page in paginator.paginate(Bucket=bucket, Prefix=folder):
        versions += page.get("Versions", [])
        versions += page.get("DeleteMarkers", [])

    def delete_version(version: Any) -> None:
        stack.s3.delete_object(Bucket=bucket, Key=version["Key"], VersionId=version["VersionId"])

    deleted = list(in_order(delete_version, versions))
    return len(deleted)


def _read_roster(stack: Stack, keys: ExerciseKeys) -> Roster | None:
    try:
        reply = stack.s3.get_object(Bucket=stack.link_bucket, Key=keys.roster)
    except stack.s3.exceptions.NoSuchKey:
        return None
    return Roster.decode(reply["Body"].read(), reply["ETag"])


def _write_roster(stack: Stack, keys: ExerciseKeys, roster: Roster) -> None:
    body = roster.encode()
    is_written = put_if_unchanged(
        stack.s3, roster.etag, Bucket=stack.link_bucket, Key=keys.roster, Body=body
    )
    if not is_written:
        raise CommandError(f"Someone else has just changed {keys.name}. Run this again.")
