"""Who takes part in an exercise, as it is stored. No other object has a pupil's name."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace

from puzzledrop.classroom.stored_json import structure
from solver.puzzles import registry


@dataclass(frozen=True)
class Pupil:
    """This is stored, so it may only gain fields."""

    name: str
    id: str  # random, and a part of their keys
    link_keys: tuple[str, ...] = ()
    ids: Mapping[str, str] = field(default_factory=dict)  # what tells them apart, by its kind
    columns: Mapping[str, str] = field(default_factory=dict)  # the roster's, to be passed on
    rosters: tuple[str, ...] = ()  # a random mark of each roster file that listed them

    def renamed(self, name: str) -> "Pupil":
        columns = {title: name if old == self.name else old for title, old in self.columns.items()}
        return replace(self, name=name, columns=columns)

    def updated(self, name: str, ids: Mapping[str, str], columns: Mapping[str, str]) -> "Pupil":
        """What is not given stays, so that a plain list of names loses nobody's id."""
        pupil = self.renamed(name)
        other_ids = {kind: value for kind, value in pupil.ids.items() if kind not in ids}
        return replace(pupil, ids={**ids, **other_ids}, columns={**pupil.columns, **columns})

    def without_id(self, kind: str) -> "Pupil":
        """Empties its cell too, lest a grade be imported under it. An address may be a family's."""
        ids = {other: value for other, value in self.ids.items() if other != kind}
        emptied = {title: "" for title in self.columns if title.casefold() == kind != "email"}
        return replace(self, ids=ids, columns={**self.columns, **emptied})


@dataclass(frozen=True)
class Roster:
    puzzle: str
    pupils: tuple[Pupil, ...] = ()
    page_url: str | None = None  # where the latest links lead
    etag: str | None = None  # None until it is stored
    part_count: int | None = None  # stored for readers who lack the type. Older rosters have none

    @property
    def part_numbers(self) -> range:
        if self.part_count:
            return range(1, self.part_count + 1)
        return registry.named(self.puzzle).part_numbers

    @classmethod
    def decode(cls, body: bytes, etag: str | None = None) -> "Roster":
        fields = json.loads(body)
        return structure(fields | {"etag": etag, "part_count": fields.get("parts")}, cls)

    def encode(self) -> str:
        pupils = [asdict(pupil) for pupil in self.pupils]
        fields = {"puzzle": self.puzzle, "pupils": pupils, "page_url": self.page_url}
        return json.dumps(fields | {"parts": len(self.part_numbers)})

    def with_id(self, pupil_id: str) -> Pupil | None:
        return next((pupil for pupil in self.pupils if pupil.id == pupil_id), None)

    def with_pupils(self, pupils: Sequence[Pupil]) -> "Roster":
        """Puts each in the place of the pupil with their id, or else at the end."""
        by_id = {pupil.id: pupil for pupil in (*self.pupils, *pupils)}
        return replace(self, pupils=tuple(by_id.values()))

    def without(self, pupil: Pupil) -> "Roster":
        return replace(self, pupils=tuple(each for each in self.pupils if each.id != pupil.id))
