"""Makes an exercise, reads its progress, and deletes it. `links.Exercise` has its keys."""

import json
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from handlers.result_store import result_key
from handlers.s3 import put_if_unchanged
from puzzledrop.classroom import links, tries
from puzzledrop.classroom.links import Exercise, Invitation
from puzzledrop.classroom.tries import Try
from puzzledrop.console import Console
from puzzledrop.errors import CommandError
from puzzledrop.practice import generated
from puzzledrop.stack import buckets
from puzzledrop.stack.resources import Stack
from puzzledrop.stack.threads import in_order
from puzzledrop.text import some_of
from solver.puzzles import registry


@dataclass(frozen=True)
class Pupil:
    name: str
    id: str
    link_keys: Sequence[str] = ()


@dataclass(frozen=True)
class Roster:
    puzzle: str
    pupils: tuple[Pupil, ...] = ()
    etag: str | None = None


def enrol(
    console: Console,
    stack: Stack,
    name: str,
    puzzle: str,
    names: list[str],
    days: float,
    revoked: Sequence[str],
) -> list[str]:
    """A new token for each name. Earlier ones go on working, except those of `revoked`."""
    exercise = Exercise(stack.prefix, name)
    roster = _roster(stack, exercise) or Roster(puzzle)
    if roster.puzzle != puzzle:
        raise CommandError(f"{name} is a {roster.puzzle} exercise. Choose another name.")
    pupils = {pupil.name.casefold(): pupil for pupil in roster.pupils}
    if unknown := [each for each in revoked if each.casefold() not in pupils]:
        raise CommandError(f"{name} has no pupil named {unknown[0]}.")
    ended = [key for each in revoked for key in pupils[each.casefold()].link_keys]
    expires = datetime.now(UTC) + timedelta(days=days)

    def invite(person: str) -> tuple[Pupil, str]:
        if not (pupil := pupils.get(person.casefold())):
            pupil = Pupil(person, secrets.token_hex(8))
            _put(stack, exercise.input(pupil.id), _new_input(puzzle))
        token = f"{name}.{links.PUPIL}{secrets.token_hex(links.SECRET_BYTES)}"
        key = links.key_of(stack.prefix, token)
        _put(stack, key, Invitation(name, expires, None, pupil.id, puzzle).encode())
        return replace(pupil, link_keys=[*pupil.link_keys, key]), token

    invited = list(console.progress("Making inputs", in_order(invite, names), len(names)))
    absent = pupils.keys() - set(map(str.casefold, names))
    leaving = absent & set(map(str.casefold, revoked))
    if staying := sorted(pupils[key].name for key in absent - leaving):
        console.warn(f"Not in this roster, but on the board until --revoke: {some_of(staying, 5)}")
    pupils = {key: pupil for key, pupil in pupils.items() if key not in leaving}
    pupils |= {pupil.name.casefold(): pupil for pupil, _ in invited}
    body = json.dumps({"puzzle": puzzle, "pupils": list(map(vars, pupils.values()))})
    request = {"Bucket": stack.link_bucket, "Key": exercise.roster, "Body": body}
    if not put_if_unchanged(stack.s3, roster.etag, **request):
        raise CommandError(f"Someone else has just changed {name}. Run this again.")
    for key in ended:
        stack.s3.delete_object(Bucket=stack.link_bucket, Key=key)
    return [token for _, token in invited]


def watch(stack: Stack, name: str) -> Iterator[tuple[Roster, list[list[Try]]]]:
    """Each pupil's tries, again and again. A round reads only the records that have changed."""
    exercise = Exercise(stack.prefix, name)
    known: dict[str, tuple[int, list[Try]]] = {}  # by size, since a record only grows

    def history(pupil: Pupil) -> list[Try]:
        key = exercise.progress(pupil.id)
        size, found = known.get(key, (0, []))
        if size != sizes.get(key, 0):
            found = tries.decode(buckets.content(stack, stack.link_bucket, key))
        if found and not found[-1].answers:  # the pupil has not come back for the verdict
            result = buckets.result(stack, result_key(exercise.upload(pupil.id, len(found))))
            found = [*found[:-1], found[-1].judged(result)]
        known[key] = sizes.get(key, 0), found
        return found

    while roster := _roster(stack, exercise):
        sizes = buckets.keys(stack, stack.link_bucket, exercise.progress())
        yield roster, list(in_order(history, roster.pupils))
    raise CommandError(f"There is no exercise named {name}.")


def delete(stack: Stack, name: str) -> int:
    """Every version of all that it stored, links first. Says how many objects that was."""
    exercise, count = Exercise(stack.prefix, name), 0
    places = [(stack.link_bucket, exercise.links), (stack.puzzle_bucket, exercise.folder)]
    places += [(stack.link_bucket, exercise.progress()), (stack.link_bucket, exercise.folder)]
    for bucket, prefix in (*places, (stack.results_bucket, exercise.folder)):
        pages = stack.s3.get_paginator("list_object_versions").paginate(
            Bucket=bucket, Prefix=prefix
        )
        found = list(filter(None, pages.search("[Versions, DeleteMarkers][]")))
        count += len(list(in_order(partial(_delete_version, stack, bucket), found)))
    return count


def _delete_version(stack: Stack, bucket: str, listed: Any) -> None:
    stack.s3.delete_object(Bucket=bucket, Key=listed["Key"], VersionId=listed["VersionId"])


def _roster(stack: Stack, exercise: Exercise) -> Roster | None:
    try:
        reply = stack.s3.get_object(Bucket=stack.link_bucket, Key=exercise.roster)
    except stack.s3.exceptions.NoSuchKey:
        return None
    fields = json.load(reply["Body"])
    return Roster(fields["puzzle"], tuple(Pupil(**p) for p in fields["pupils"]), reply["ETag"])


def _new_input(puzzle: str) -> bytes:
    """The text is stored and not its seed, so that no upgrade can change it."""
    seed, numbers = secrets.randbits(128), range(registry.named(puzzle).cases_in_an_exercise)
    cases = (generated.random_case(puzzle, seed, number) for number in numbers)
    return json.dumps([case.puzzle.decode() for case in cases]).encode()


def _put(stack: Stack, key: str, body: bytes) -> None:
    stack.s3.put_object(Bucket=stack.link_bucket, Key=key, Body=body)
