"""Judges a pupil's try, and tells them how far they have come. No reply holds an answer."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from puzzledrop.classroom import tries
from puzzledrop.classroom.exercise_keys import ExerciseKeys
from puzzledrop.classroom.page import objects, visits
from puzzledrop.classroom.page.visits import Visit
from puzzledrop.classroom.page.web import Fields, Refusal
from puzzledrop.classroom.pupil_inputs import PupilInput
from puzzledrop.classroom.stored_rosters import Roster
from puzzledrop.classroom.tries import Try
from solver import PuzzleError
from solver.puzzles import registry

PAUSE_SECONDS = 30
MOST_TRIES = 500
_MOST_ATTEMPTS = 4  # a race is lost only to a right try or to one that starts a pause


@dataclass(frozen=True)
class _StoredTries:
    key: str
    history: list[Try]
    etag: str | None


def progress(visit: Visit, fields: Fields) -> Fields:
    return _describe(visit, fields, _read_tries(visit).history)


def check(visit: Visit, fields: Fields) -> Fields:
    """Of requests that race, one writes the record. The others meet its try and its pause."""
    typed = _typed(visit, fields.get("parts"))
    for _ in range(_MOST_ATTEMPTS):
        record = _read_tries(visit)
        if _is_the_last_try(typed, record.history):
            return _describe(visit, fields, record.history)
        said = _unsolved(typed, record.history)
        _refuse_unless_allowed(said, record.history)

        tolerance = registry.named(visit.invitation.puzzle).tolerance
        judged = tries.judge_try(time.time(), said, _right_answers(visit), tolerance)
        history = [*record.history, judged]
        if objects.write(record.key, tries.encode(history), record.etag):
            return _describe(visit, fields, history)
    raise Refusal(429, "Your try could not be stored. Try again in a moment.")


def input_of(visit: Visit) -> PupilInput:
    key = _keys(visit).input(str(visit.invitation.pupil))
    return PupilInput.decode(_stored(key))


def _right_answers(visit: Visit) -> tuple[str, ...]:
    return input_of(visit).answers(visit.invitation.puzzle)


def _keys(visit: Visit) -> ExerciseKeys:
    return ExerciseKeys(objects.prefix(), visit.invitation.name)


def _stored(key: str) -> bytes:
    """Reads a part of the exercise, which the coach may have deleted since the link was read."""
    body = objects.read("LINK_BUCKET", key).body
    if not body:
        raise Refusal(401, visits.NOT_VALID)
    return body


def _read_tries(visit: Visit) -> _StoredTries:
    key = _keys(visit).progress(str(visit.invitation.pupil))
    found = objects.read("LINK_BUCKET", key)
    history = tries.decode(found.body, lambda: _right_answers(visit))
    return _StoredTries(key, history, found.etag)


def _describe(visit: Visit, fields: Fields, history: Sequence[Try]) -> Fields:
    roster = Roster.decode(_stored(_keys(visit).roster))
    pupil = roster.with_id(str(visit.invitation.pupil))
    if not pupil:
        raise Refusal(401, visits.NOT_VALID)

    verdicts = dict.fromkeys(registry.named(roster.puzzle).part_numbers, "")
    for each in history:
        for part in each.parts:
            verdicts[part] = each.verdict(part)
    return visits.describe_link(visit, fields) | {
        "pupil": pupil.name,
        "puzzle": roster.puzzle,
        "verdicts": list(verdicts.values()),
        "pause": _pause(history),
    }


def _typed(visit: Visit, boxes: object) -> tuple[str, ...]:
    """Gives the tidied text of every part."""
    puzzle = visit.invitation.puzzle
    right = partial(_right_answers, visit)
    part_count = len(registry.named(puzzle).part_numbers)
    if not isinstance(boxes, list) or len(boxes) > part_count:
        raise Refusal(400, "The request needs a text for each part.")
    try:
        typed = [tries.tidied(puzzle, part, str(box), right) for part, box in enumerate(boxes, 1)]
    except PuzzleError as error:
        raise Refusal(400, error.message) from None
    while len(typed) < part_count:
        typed.append("")
    return tuple(typed)


def _unsolved(typed: Sequence[str], history: Sequence[Try]) -> tuple[str, ...]:
    """Leaves out the parts that are solved, so that a right part stays right."""
    solved = {part for each in history for part in each.right}
    return tuple("" if part in solved else text for part, text in enumerate(typed, 1))


def _is_the_last_try(typed: Sequence[str], history: Sequence[Try]) -> bool:
    """A request is sent again if its reply is lost, and that must not cost a try."""
    return bool(history) and _unsolved(typed, history[:-1]) == history[-1].said


def _refuse_unless_allowed(said: Sequence[str], history: Sequence[Try]) -> None:
    if not any(said):
        raise Refusal(400, "Type an answer to a part that you have not solved.")
    if len(history) >= MOST_TRIES:
        raise Refusal(403, f"You have used all {MOST_TRIES} tries.")
    pause = _pause(history)
    if pause:
        raise Refusal(409, f"After a wrong try there is a pause. Wait {pause} s.")


def _pause(history: Sequence[Try]) -> int:
    """Gives the seconds that are left of the pause after a wrong try."""
    if not history:
        return 0
    last = history[-1]
    if last.parts == last.right:
        return 0
    return max(math.ceil(last.at + PAUSE_SECONDS - time.time()), 0)
