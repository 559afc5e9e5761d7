"""Reads a class's roster as a school exports it, and tells who is who."""

from puzzledrop.classroom.rosters.name_matching import (
    comparable,
    describe_person,
    has_id,
    is_known_as,
    match_people,
    person_labels,
)
from puzzledrop.classroom.rosters.reading import RosterEntry, checked_name, read_roster
from puzzledrop.classroom.rosters.roster_table import tidied_cell

__all__ = [
    "RosterEntry",
    "checked_name",
    "comparable",
    "describe_person",
    "has_id",
    "is_known_as",
    "match_people",
    "person_labels",
    "read_roster",
    "tidied_cell",
]
