"""The board of a small class and of a large one."""

import json
import subprocess
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.measuring import Row, fastest, ms
from puzzledrop.classroom import tries
from puzzledrop.classroom.exercises import enrolment
from puzzledrop.classroom.exercises.stored_exercise import Exercise
from puzzledrop.classroom.rosters.reading import RosterEntry
from puzzledrop.console import SILENT
from puzzledrop.stack.access.local_stack import served_at
from tests.support.stack import serving

_TRIES = 20


def rows() -> Iterator[Row]:
    with serving.serve() as server:
        small, large = fastest(_board(server.url, 30), _board(server.url, 300), rounds=5)
    measured = f"{ms(large)}; for 30, {ms(small)}"
    ratio = large / small
    yield Row(
        f"board of 300 with {_TRIES} tries each", measured, f"{ratio:.1f}x", "13x", ratio <= 13
    )


def _board(url: str, size: int) -> Callable[[], str]:
    """Makes an exercise in which every pupil has tried, and gives a call that prints its board."""
    name = str(size)
    exercise = Exercise(served_at(url), name)
    entries = [RosterEntry(f"Pupil {number}", {}, {}) for number in range(size)]
    invited = enrolment.enrol(exercise, "pet_snake", entries, url, days=1, console=SILENT)

    history = [tries.Try(at, said=("1", "1", "1"), right=()) for at in range(_TRIES)]
    for each in invited:
        exercise.write(exercise.keys.progress(each.pupil.id), tries.encode(history).encode())

    command = [serving.PUZZLEDROP, "board", name, "--json", "--endpoint-url", url]
    board = partial(subprocess.check_output, command, text=True)
    assert [json.loads(row)["tries"] for row in board().splitlines()] == [_TRIES] * size
    return board
