"""Decides who is who: between a roster and an exercise, or between two exercises.

Two people are told apart by the first kind of id that both have. Only if they share no kind does
the name decide. A known id with another name is no match, until the user says that it is.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol


class Person(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def ids(self) -> Mapping[str, str]: ...


@dataclass(frozen=True)
class Matches:
    places: Mapping[int, int]  # from a person's place in their list to that among the known
    renamed: Mapping[int, int]  # the same, for those who have a known id and another name
    doubts: tuple[str, ...]  # a sentence for each one who is in neither, and may not be new


def match_people(people: Sequence[Person], known: Sequence[Person]) -> Matches:
    """Throughout, `here` is a place among the people, and `there` is one among the known."""
    places: dict[int, int] = {}
    renamed: dict[int, int] = {}
    doubts = []
    alike = _sharing_an_id_or_name(people, known)
    for fits, matched in ((_is_same, places), (_has_same_id, renamed), (_is_namesake, places)):
        taken = {*places.values(), *renamed.values()}
        candidates = {}
        for here in sorted(alike.keys() - places.keys() - renamed.keys()):
            free = sorted(alike[here] - taken)
            candidates[here] = [there for there in free if fits(people[here], known[there])]
        claims = Counter(there for found in candidates.values() for there in found)
        for here, found in candidates.items():
            if not found:
                continue
            doubt = _doubt(people[here], [known[there] for there in found], claims[found[0]])
            if not doubt and fits is _is_same:
                others = [known[there] for there in sorted(alike[here])]
                doubt = _crossed(people[here], known[found[0]], others)
            if doubt:
                doubts.append(doubt)
                del alike[here]
            else:
                matched[here] = found[0]
    return Matches(places, renamed, tuple(doubts))


def is_known_as(person: Person, text: str) -> bool:
    """Says whether the text is the person's name or one of their ids, in any letter case."""
    return text.casefold() == _name(person) or has_id(person, text)


def has_id(person: Person, text: str) -> bool:
    return any(text.casefold() == value.casefold() for value in person.ids.values())


def comparable(id_value: str) -> str:
    """Evens out an id's letter case, and the leading zeros that a spreadsheet drops."""
    return re.sub(r"^0+(?=\d+$)", "", id_value.casefold())


def describe_person(person: Person) -> str:
    """Gives the name, and the decisive id if there is one."""
    decisive = next(iter(person.ids.values()), None)
    return f"{person.name} ({decisive})" if decisive else person.name


def person_labels(people: Sequence[Person]) -> list[str]:
    """Gives each person's name, with an id only where the name is shared."""
    counts = Counter(_name(person) for person in people)
    return [
        describe_person(person) if counts[_name(person)] > 1 else person.name for person in people
    ]


def _sharing_an_id_or_name(
    people: Sequence[Person], known: Sequence[Person]
) -> dict[int, set[int]]:
    """Narrows the search, so that two long rosters are not compared pair by pair."""
    places = defaultdict(list)
    for there, person in enumerate(known):
        for mark in (_name(person), *_ids(person).values()):
            places[mark].append(there)
    return {
        here: {there for mark in (_name(person), *_ids(person).values()) for there in places[mark]}
        for here, person in enumerate(people)
    }


def _is_same(person: Person, other: Person) -> bool:
    is_same_name = _name(person).replace(" ", "") == _name(other).replace(" ", "")
    return is_same_name and _has_same_id(person, other)


def _has_same_id(person: Person, other: Person) -> bool:
    kinds = _shared_kinds(person, other)
    return bool(kinds) and _ids(person)[kinds[0]] == _ids(other)[kinds[0]]


def _is_namesake(person: Person, other: Person) -> bool:
    return _name(person) == _name(other) and not _shared_kinds(person, other)


def _doubt(person: Person, candidates: Sequence[Person], claims_on_first: int) -> str | None:
    who = describe_person(person)
    whom = " or ".join(map(describe_person, candidates))
    if len(candidates) > 1:
        return f"{who} may be {whom}. Give the roster their ids."
    if claims_on_first > 1:
        return f"Several rows may be {whom}. Run this first with only the row that is."
    if _have_other_ids(person, candidates[0]):
        return (
            f"{who} may or may not be {whom}, whose id had another header. "
            "Give the roster the earlier column of ids too."
        )
    return None


def _crossed(person: Person, match: Person, others: Sequence[Person]) -> str | None:
    """When namesakes are renumbered, only their addresses can show it."""
    address = person.ids.get("email")
    if address in (None, match.ids.get("email")):
        return None
    for other in others:
        if _name(other) == _name(person) and other.ids.get("email") == address:
            return (
                f"{describe_person(person)} has the address of {describe_person(other)}. If the "
                "ids have changed, give the column of addresses as --id-column."
            )
    return None


def _have_other_ids(person: Person, other: Person) -> bool:
    """Says whether both have an id that is no address, and none of their ids is the same."""
    if not (person.ids.keys() - {"email"} and other.ids.keys() - {"email"}):
        return False
    return set(_ids(person).values()).isdisjoint(_ids(other).values())


def _ids(person: Person) -> dict[str, str]:
    return {kind: comparable(value) for kind, value in person.ids.items()}


def _shared_kinds(person: Person, other: Person) -> list[str]:
    return [kind for kind in person.ids if kind in other.ids]


def _name(person: Person) -> str:
    return person.name.casefold()
