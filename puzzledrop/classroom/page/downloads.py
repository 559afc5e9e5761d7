"""The files that a pupil may download: their own input, and the hard cases."""

import base64
from functools import cache

from puzzledrop.batch import zipping
from puzzledrop.classroom.page import pupils
from puzzledrop.classroom.page.visits import Visit
from puzzledrop.classroom.page.web import Fields
from puzzledrop.practice import generated


def own_input(visit: Visit, fields: Fields) -> Fields:
    cases = pupils.input_of(visit).cases
    if len(cases) == 1:
        return _file("input.txt", cases[0].encode())
    files = {f"{number:02}.in": text.encode() for number, text in enumerate(cases, 1)}
    return _file("input.zip", zipping.pack(files))


def hard_cases(visit: Visit, fields: Fields) -> Fields:
    return _file("hard-cases.zip", _hard_cases(visit.invitation.puzzle))


@cache
def _hard_cases(puzzle: str) -> bytes:
    cases = generated.hard_cases(puzzle, 1)
    puzzles = {f"{case.name}.in": case.puzzle for case in cases}
    answers = {f"{case.name}.ans": case.answer() for case in cases}
    return zipping.pack(puzzles | answers)


def _file(name: str, data: bytes) -> Fields:
    return {"name": name, "base64": base64.b64encode(data).decode()}
