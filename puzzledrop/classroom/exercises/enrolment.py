"""Changes who takes part in an exercise. Nothing here deletes a pupil's try."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from urllib.parse import urlsplit

from puzzledrop.classroom import links
from puzzledrop.classroom.exercises.stored_exercise import Exercise
from puzzledrop.classroom.links import Invitation
from puzzledrop.classroom.pupil_inputs import PupilInput
from puzzledrop.classroom.rosters import (
    RosterEntry,
    comparable,
    describe_person,
    has_id,
    is_known_as,
    match_people,
)
from puzzledrop.classroom.stored_rosters import Pupil, Roster
from puzzledrop.console import Console
from puzzledrop.errors import CommandError
from puzzledrop.stack import in_order, local_stack
from puzzledrop.text import counted, some_of

_MOST_NAMED = 5
_IF_NOT_RENAMED = (
    "Nothing was changed. If they are the same people, add --yes, or first correct each name with "
    "--rename OLD NEW. If they are not, give the column of names as --id-column."
)


@dataclass(frozen=True)
class Invited:
    pupil: Pupil
    link: str


def enrol(
    exercise: Exercise,
    puzzle: str,
    entries: Sequence[RosterEntry],
    page_url: str,
    days: float,
    console: Console,
    revoked: Sequence[str] = (),
    may_rename: Callable[[], bool] = lambda: False,
) -> list[Invited]:
    """Makes a new link for each entry, and an input for each who is new.

    Earlier links go on working, except those of the revoked pupils.
    """
    roster = exercise.roster_if_any() or Roster(puzzle)
    if roster.puzzle != puzzle:
        raise CommandError(f"{exercise.name} is a {roster.puzzle} exercise. Choose another name.")
    matches = match_people(entries, roster.pupils)
    if matches.doubts:
        raise CommandError(matches.doubts[0])
    for here, there in matches.renamed.items():
        known_as = describe_person(roster.pupils[there])
        console.warn(f"{describe_person(entries[here])} has the id or address of {known_as}.")
    if matches.renamed and not may_rename():
        raise CommandError(_IF_NOT_RENAMED)
    places = {**matches.places, **matches.renamed}
    roster = _without_links(exercise, roster, revoked)

    mark = secrets.token_hex(4)
    pupils = []
    for place, entry in enumerate(entries):
        ids = {**entry.ids, **entry.new_ids}
        if place in places:
            known = roster.pupils[places[place]]
            pupil = known.updated(entry.name, ids, entry.columns)
        else:
            pupil = Pupil(entry.name, secrets.token_hex(8), (), ids, entry.columns)
        pupils.append(replace(pupil, rosters=(*pupil.rosters, mark)))

    invite = partial(_invite, exercise, roster, page_url, links.expiry_after(days))
    invited = list(console.progress("Making inputs", in_order(invite, pupils), len(pupils)))
    present = [each.pupil for each in invited]
    after = _without_old_ids(roster.with_pupils(present), present, entries)
    exercise.write_roster(replace(after, page_url=page_url))

    for remark in _changes(exercise, roster, present) + _dead_links(roster, page_url):
        console.warn(remark)
    return invited


def revoke_links(exercise: Exercise, names_or_ids: Sequence[str]) -> None:
    """Ends these pupils' links. Their inputs and tries stay."""
    exercise.write_roster(_without_links(exercise, exercise.roster(), names_or_ids))


def rename_pupil(exercise: Exercise, old: str, new: str) -> str:
    """Gives the pupil a new name, and says what it did.

    A roster with a corrected name and no ids has enrolled the pupil a second time. If `new` is
    such a double, the two become one.
    """
    roster = exercise.roster()
    pupil = find_pupil(exercise, roster, old)
    others = roster.without(pupil).pupils
    doubles = [each for each in others if _is_double(pupil, each, new)]
    if len(doubles) > 1:
        raise _several(doubles, new)
    if doubles:
        return _merge(exercise, roster, pupil, doubles[0])
    exercise.write_roster(roster.with_pupils([pupil.renamed(new)]))
    return f"{pupil.name} is now {new}."


def find_pupil(exercise: Exercise, roster: Roster, name_or_id: str) -> Pupil:
    found = [pupil for pupil in roster.pupils if is_known_as(pupil, name_or_id)]
    if not found:
        raise CommandError(f"{exercise.name} has no pupil named {name_or_id}.")
    if len(found) > 1:
        raise _several(found, name_or_id)
    return found[0]


def _several(pupils: Sequence[Pupil], text: str) -> CommandError:
    described = some_of([describe_person(pupil) for pupil in pupils], _MOST_NAMED)
    return CommandError(f"{text} may be any of {described}. Give the id in place of the name.")


def _invite(
    exercise: Exercise, roster: Roster, page_url: str, expires: datetime, pupil: Pupil
) -> Invited:
    """Stores a new link for this pupil, and first an input if they are new."""
    if not roster.with_id(pupil.id):
        exercise.write(exercise.keys.input(pupil.id), PupilInput.new(roster.puzzle).encode())
    token = links.new_pupil_token(exercise.name)
    link_key = links.invitation_key(exercise.stack.prefix, token)
    invitation = Invitation(exercise.name, expires, pupil=pupil.id, puzzle=roster.puzzle)
    exercise.write(link_key, invitation.encode())
    return Invited(replace(pupil, link_keys=(*pupil.link_keys, link_key)), f"{page_url}#{token}")


def _without_links(exercise: Exercise, roster: Roster, names_or_ids: Sequence[str]) -> Roster:
    """Ends these pupils' links, and gives the roster that no longer lists them."""
    pupils = [find_pupil(exercise, roster, each) for each in names_or_ids]
    for pupil in pupils:
        exercise.end_links(pupil)
    return roster.with_pupils([replace(pupil, link_keys=()) for pupil in pupils])


def _without_old_ids(
    roster: Roster, present: Sequence[Pupil], entries: Sequence[RosterEntry]
) -> Roster:
    """Leaves each new id only with the pupil whose row has it, or with nobody if several do."""
    owners = defaultdict(set)
    for pupil, entry in zip(present, entries, strict=True):
        for value in entry.new_ids.values():
            owners[comparable(value)].add(pupil.id)

    def cleared(pupil: Pupil) -> Pupil:
        for kind, value in pupil.ids.items():
            if not value or owners[comparable(value)] - {pupil.id}:
                pupil = pupil.without_id(kind)
        return pupil

    return roster.with_pupils([cleared(pupil) for pupil in roster.pupils])


def _is_double(pupil: Pupil, other: Pupil, name_or_id: str) -> bool:
    """Two pupils may share a name only if both have an id to tell them apart."""
    if pupil.ids and other.ids:
        return has_id(other, name_or_id)
    return is_known_as(other, name_or_id)


def _merge(exercise: Exercise, roster: Roster, pupil: Pupil, double: Pupil) -> str:
    """The one who has tried keeps their input and tries, and the links of both lead there."""
    tried = exercise.records()
    if pupil.id in tried and double.id in tried:
        raise CommandError(
            f"Both {describe_person(pupil)} and {describe_person(double)} have tried, on "
            "different inputs. Choose another name, or --remove one of them first."
        )
    if not set(pupil.rosters).isdisjoint(double.rosters):
        raise CommandError(
            f"{describe_person(pupil)} and {describe_person(double)} were in one roster, so "
            "they are two pupils. Choose another name, or --remove one of them first."
        )
    kept, spare = (double, pupil) if double.id in tried else (pupil, double)
    for key in spare.link_keys:
        invitation = Invitation.decode(exercise.read(key) or b"")
        if invitation:
            exercise.write(key, replace(invitation, pupil=kept.id).encode())

    merged = pupil.updated(double.name, double.ids, double.columns)
    merged = replace(merged, id=kept.id, link_keys=(*pupil.link_keys, *double.link_keys))
    merged = replace(merged, rosters=(*pupil.rosters, *double.rosters))
    exercise.write_roster(roster.without(spare).with_pupils([merged]))
    exercise.delete_data(spare)
    return f"{pupil.name} and {double.name} are now one pupil, and the links of both work."


def _changes(exercise: Exercise, before: Roster, present: Sequence[Pupil]) -> list[str]:
    """Says how many are new, who was known already, and who is no longer in the roster."""
    now = {pupil.id for pupil in present}
    known = [describe_person(pupil) for pupil in present if before.with_id(pupil.id)]
    remarks = [f"{counted(len(present) - len(known), 'pupil is', 'pupils are')} new."]
    if known:
        remarks.append(f"Known already, with the same input and tries: {'; '.join(known)}.")

    absent = sorted(describe_person(pupil) for pupil in before.pupils if pupil.id not in now)
    if absent:
        names = some_of(absent, _MOST_NAMED)
        command = f"exercise {exercise.name} --rename OLD NEW"
        remarks.append(f"Not in this roster, but still on the board: {names}.")
        remarks.append(f"If a name was corrected, `{command}` keeps that pupil's results.")
    return remarks


def _dead_links(before: Roster, page_url: str) -> list[str]:
    """Says why a link, new or earlier, would not open on a pupil's device."""
    remarks = []
    if local_stack.is_loopback(urlsplit(page_url).hostname or ""):
        remarks.append(
            "These links work only on this computer. For other devices, start `serve` with "
            "--page-host 0.0.0.0, and run this again."
        )
    if before.page_url and before.page_url != page_url:
        remarks.append(
            f"The page has moved from {before.page_url} to {page_url}, so earlier links may no "
            "longer open. Give every pupil a new link, which keeps their input and tries."
        )
    return remarks
