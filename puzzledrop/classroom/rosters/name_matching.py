"""Decides who is who: between a roster and an exercise, or between two exercises.

Two people are told apart by the first kind of id that both have. Only if they share no kind does
the name decide.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Protocol

_ROW_NUMBER = re.compile(r"\d{1,3}")
_LEAST_LIKENESS = 0.5  # between a word of a name and its correction, from 0 to 1


class Person(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def ids(self) -> Mapping[str, str]: ...


@dataclass(frozen=True)
class Matches:
    places: Mapping[int, int]  # from a person's place in their list to that among the known
    doubts: tuple[str, ...]  # a sentence for each one who is left out, and may not be new


def match_people(people: Sequence[Person], known: Sequence[Person]) -> Matches:
    """Throughout, `here` is a place among the people, and `there` is one among the known."""
    by_id = _match_by_id(people, known)
    by_name = _match_by_name(people, known, by_id)

    places = {**by_id, **by_name.places}
    doubts = list(by_name.doubts)

    renamed = {}
    for here, there in by_id.items():
        if _name(people[here]) != _name(known[there]):
            renamed[here] = there
    settled = set(places.values()) - set(renamed.values())
    unsettled_names = {_name(each) for there, each in enumerate(known) if there not in settled}
    for here, there in renamed.items():
        if _may_be_another(people[here], known[there], unsettled_names):
            del places[here]
            doubts.append(
                f"{describe_person(people[here])} has the id of {known[there].name}, "
                "but may be someone else. Correct the id, or use --rename if they are one pupil."
            )
    return Matches(places, tuple(doubts))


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


def _match_by_id(people: Sequence[Person], known: Sequence[Person]) -> dict[int, int]:
    places_by_id = defaultdict(list)
    for there, person in enumerate(known):
        for kind_and_value in _ids(person).items():
            places_by_id[kind_and_value].append(there)

    places: dict[int, int] = {}
    taken: set[int] = set()
    for here, person in enumerate(people):
        for kind, value in _ids(person).items():
            candidates = [there for there in places_by_id[kind, value] if there not in taken]
            same = [there for there in candidates if _shared_kinds(person, known[there])[0] == kind]
            if len(same) == 1:
                places[here] = same[0]
                taken.add(same[0])
                break
    return places


def _match_by_name(
    people: Sequence[Person], known: Sequence[Person], by_id: Mapping[int, int]
) -> Matches:
    taken = set(by_id.values())
    places_by_name = defaultdict(list)
    for there, person in enumerate(known):
        if there not in taken:
            places_by_name[_name(person)].append(there)

    candidates: dict[int, list[int]] = {}
    for here, person in enumerate(people):
        if here not in by_id:
            namesakes = places_by_name[_name(person)]
            candidates[here] = [
                each for each in namesakes if not _shared_kinds(person, known[each])
            ]
    claims = Counter(there for found in candidates.values() for there in found)

    places = {}
    doubts = []
    for here, found in candidates.items():
        name = people[here].name
        if len(found) > 1:
            doubts.append(f"Several pupils are named {name}. Give the roster their ids.")
        elif found and claims[found[0]] > 1:
            doubts.append(
                f"It is not clear which {name} is the one who is enrolled already. "
                "Run this first with a roster that has only that one."
            )
        elif found and _have_other_ids(people[here], known[found[0]]):
            doubts.append(
                f"{describe_person(people[here])} may or may not be "
                f"{describe_person(known[found[0]])}, whose id had another header. "
                "Give the roster the earlier column of ids too."
            )
        elif found:
            places[here] = found[0]
    return Matches(places, tuple(doubts))


def _may_be_another(person: Person, holder: Person, unsettled_names: set[str]) -> bool:
    """Tells a corrected name from an id that has passed to someone else, as a row's number does."""
    kinds = _shared_kinds(person, holder)
    if any(_ids(person)[kind] != _ids(holder)[kind] for kind in kinds):
        return True
    if not all(_ROW_NUMBER.fullmatch(person.ids[kind]) for kind in kinds):
        return False
    return not _is_correction(_name(person), _name(holder)) or _name(person) in unsettled_names


def _is_correction(name: str, other: str) -> bool:
    """Compares word by word, since `Bob Lee` is no correction of `Ann Lee`."""
    fewer, more = sorted([re.findall(r"\w+", name), re.findall(r"\w+", other)], key=len)
    return all(get_close_matches(word, more, cutoff=_LEAST_LIKENESS) for word in fewer)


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
