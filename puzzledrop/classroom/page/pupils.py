"""What a pupil's link may do. No reply holds an answer, and nothing of theirs becomes an input."""

import base64
import json
import math
import os
import time
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from handlers import clients
from handlers.result_store import result_key
from puzzledrop.batch import zipping
from puzzledrop.classroom import tries
from puzzledrop.classroom.links import Exercise
from puzzledrop.classroom.page import objects, visits
from puzzledrop.classroom.page.visits import Visit
from puzzledrop.classroom.page.web import Refusal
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
    exercise: Exercise
    id: str
    history: list[Try]
    etag: str | None  # of that history

    @classmethod
    def of(cls, visit: Visit) -> "_Pupil":
        exercise = Exercise(os.environ.get("PUZZLE_PREFIX", ""), visit.invitation.name)
        found = objects.read("LINK_BUCKET", exercise.progress(pupil := str(visit.invitation.pupil)))
        return cls(exercise, pupil, tries.decode(found.body), found.etag)

    def puzzles(self) -> list[str]:
        return list(json.loads(objects.read("LINK_BUCKET", self.exercise.input(self.id)).body))

    def record(self, history: list[Try]) -> bool:
        """Of requests that race, only one succeeds. It uploads the last try if that is unjudged."""
        if not objects.write(self.exercise.progress(self.id), tries.encode(history), self.etag):
            return False
        if not history[-1].answers:
            key = self.exercise.upload(self.id, len(history))
            body = tries.as_archive(self.puzzles(), history[-1].said)
            clients.s3().put_object(Bucket=os.environ["PUZZLE_BUCKET"], Key=key, Body=body)
        return True


def progress(visit: Visit, fields: dict[str, Any]) -> dict[str, Any]:
    history = (pupil := _Pupil.of(visit)).history
    if history and not history[-1].answers:
        key = result_key(pupil.exercise.upload(pupil.id, len(history)))
        last = history[-1].judged(documents.decode(objects.read("RESULTS_BUCKET", key).body))
        if last.answers or time.time() > last.sent_at + _RESEND_SECONDS:
            history = [*history[:-1], replace(last, sent_at=time.time())]
            pupil.record(history)

    verdicts = dict.fromkeys(registry.named(visit.invitation.puzzle).part_numbers, "")
    verdicts |= {part: each.verdict(part) for each in history for part in each.parts}
    return visits.describe_link(visit, fields) | {
        "puzzle": visit.invitation.puzzle,
        "verdicts": list(verdicts.values()),
        "pause": _pause(history),
    }


def check(visit: Visit, fields: dict[str, Any]) -> dict[str, Any]:
    history = (pupil := _Pupil.of(visit)).history
    puzzle, typed = visit.invitation.puzzle, fields.get("parts")
    if not isinstance(typed, list) or len(typed) > len(registry.named(puzzle).part_numbers):
        raise Refusal(400, "The request needs a text for each part.")
    solved = {part for each in history for part in each.right}
    try:
        said = [
            "" if n in solved else tries.tidied(puzzle, n, str(t)) for n, t in enumerate(typed, 1)
        ]
    except PuzzleError as error:
        raise Refusal(400, error.message) from None
    if not any(said):
        raise Refusal(400, "Type an answer to a part that you have not solved.")
    if pause := _pause(history):
        raise Refusal(409, f"After a wrong try there is a pause. Wait {pause} s.")
    if len(history) >= MOST_TRIES:
        raise Refusal(403, f"You have used all {MOST_TRIES} tries.")
    after = [*history, Try(time.time(), said, time.time())]
    if (history and not history[-1].answers) or not pupil.record(after):
        raise Refusal(409, "Your last try is still being judged.")
    return {}


def own_input(visit: Visit, fields: dict[str, Any]) -> dict[str, Any]:
    if len(puzzles := _Pupil.of(visit).puzzles()) == 1:
        return _file("input.txt", puzzles[0].encode())
    return _file("input.zip", tries.as_archive(puzzles))


def hard_cases(visit: Visit, fields: dict[str, Any]) -> dict[str, Any]:
    return _file("hard-cases.zip", _hard_cases(visit.invitation.puzzle))


@cache
def _hard_cases(puzzle: str) -> bytes:
    cases = generated.hard_cases(puzzle, 1)
    answers = {f"{case.name}.ans": case.answer() for case in cases}
    return zipping.pack({f"{case.name}.in": case.puzzle for case in cases} | answers)


def _file(name: str, data: bytes) -> dict[str, Any]:
    return {"name": name, "base64": base64.b64encode(data).decode()}


def _pause(history: list[Try]) -> int:
    if not history or not history[-1].answers or history[-1].parts == history[-1].right:
        return 0
    return max(math.ceil(history[-1].at + PAUSE_SECONDS - time.time()), 0)
