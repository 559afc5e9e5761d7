"""What a pupil's link may do. No reply holds an answer, and nothing of theirs becomes an input."""

import base64
import json
import math
import os
import time
from dataclasses import dataclass, replace
from functools import cache

from handlers import clients
from handlers.result_store import result_key
from puzzledrop.batch import zipping
from puzzledrop.classroom import tries
from puzzledrop.classroom.exercise_keys import ExerciseKeys
from puzzledrop.classroom.page import objects, visits
from puzzledrop.classroom.page.visits import Visit
from puzzledrop.classroom.page.web import Fields, Refusal
from puzzledrop.classroom.tries import Try
from puzzledrop.practice import generated
from solver import PuzzleError
from solver.puzzles import registry
from solver.results import documents

PAUSE_SECONDS = 30
MOST_TRIES = 500
_RESEND_SECONDS = 30  # an upload can fail, and a new stack can miss its event


@dataclass(frozen=True)
class _Pupil:
    keys: ExerciseKeys
    id: str
    history: list[Try]
    etag: str | None  # of that history

    @classmethod
    def of(cls, visit: Visit) -> "_Pupil":
        keys = ExerciseKeys(objects.prefix(), visit.invitation.name)
        pupil_id = str(visit.invitation.pupil)
        found = objects.read("LINK_BUCKET", keys.progress(pupil_id))
        return cls(keys, pupil_id, tries.decode(found.body), found.etag)

    def puzzles(self) -> list[str]:
        found = objects.read("LINK_BUCKET", self.keys.input(self.id))
        return list(json.loads(found.body))

    def record(self, history: list[Try]) -> bool:
        """Of requests that race, only one succeeds. It uploads the last try if that is unjudged."""
        if not objects.write(self.keys.progress(self.id), tries.encode(history), self.etag):
            return False
        if tries.is_waiting(history):
            key = self.keys.upload(self.id, len(history))
            body = tries.as_archive(self.puzzles(), history[-1].said)
            clients.s3().put_object(Bucket=os.environ["PUZZLE_BUCKET"], Key=key, Body=body)
        return True


def progress(visit: Visit, fields: Fields) -> Fields:
    pupil = _Pupil.of(visit)
    history = pupil.history
    if tries.is_waiting(history):
        key = result_key(pupil.keys.upload(pupil.id, len(history)))
        document = documents.decode(objects.read("RESULTS_BUCKET", key).body)
        last = history[-1].judged(document)
        if last.answers or time.time() > last.sent_at + _RESEND_SECONDS:
            history = [*history[:-1], replace(last, sent_at=time.time())]
            pupil.record(history)

    verdicts = dict.fromkeys(registry.named(visit.invitation.puzzle).part_numbers, "")
    for each in history:
        for part in each.parts:
            verdicts[part] = each.verdict(part)
    return visits.describe_link(visit, fields) | {
        "puzzle": visit.invitation.puzzle,
        "verdicts": list(verdicts.values()),
        "pause": _pause(history),
    }


def check(visit: Visit, fields: Fields) -> Fields:
    pupil = _Pupil.of(visit)
    history = pupil.history
    said = _said(visit.invitation.puzzle, fields.get("parts"), history)
    if pause := _pause(history):
        raise Refusal(409, f"After a wrong try there is a pause. Wait {pause} s.")
    if len(history) >= MOST_TRIES:
        raise Refusal(403, f"You have used all {MOST_TRIES} tries.")
    after = [*history, Try(time.time(), said, time.time())]
    if tries.is_waiting(history) or not pupil.record(after):
        raise Refusal(409, "Your last try is still being judged.")
    return {}


def _said(puzzle: str, typed: object, history: list[Try]) -> list[str]:
    """Tidies the text of each part, and leaves out the parts that are solved already."""
    if not isinstance(typed, list) or len(typed) > len(registry.named(puzzle).part_numbers):
        raise Refusal(400, "The request needs a text for each part.")
    solved = {part for each in history for part in each.right}
    said = []
    for part, text in enumerate(typed, 1):
        try:
            said.append("" if part in solved else tries.tidied(puzzle, part, str(text)))
        except PuzzleError as error:
            raise Refusal(400, error.message) from None
    if not any(said):
        raise Refusal(400, "Type an answer to a part that you have not solved.")
    return said


def own_input(visit: Visit, fields: Fields) -> Fields:
    puzzles = _Pupil.of(visit).puzzles()
    if len(puzzles) == 1:
        return _file("input.txt", puzzles[0].encode())
    return _file("input.zip", tries.as_archive(puzzles))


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


def _pause(history: list[Try]) -> int:
    """Gives the seconds that are left of the pause after a wrong try."""
    if not history or tries.is_waiting(history):
        return 0
    last = history[-1]
    if last.parts == last.right:
        return 0
    return max(math.ceil(last.at + PAUSE_SECONDS - time.time()), 0)
