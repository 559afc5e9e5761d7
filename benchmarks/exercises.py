"""The board of a small class and of a large one."""

import json
import subprocess
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.measuring import Row, fastest, ms
from puzzledrop.classroom import exercises, tries
from puzzledrop.classroom.exercise_keys import ExerciseKeys
from puzzledrop.console import SILENT
from puzzledrop.stack.served import served_at
from tests.support import serving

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
    stack = served_at(url)
    name = str(size)
    names = [str(number) for number in range(size)]
    exercises.enrol(stack, name, "pet_snake", names, days=1, revoked_names=(), console=SILENT)

    history = [tries.Try(at, ["1"] * 3, sent_at=at, answers=["2"] * 3) for at in range(_TRIES)]
    roster, _ = next(exercises.watch(stack, name))
    for pupil in roster.pupils:
        key = ExerciseKeys(stack.prefix, name).progress(pupil.id)
        stack.s3.put_object(Bucket=stack.link_bucket, Key=key, Body=tries.encode(history))

    command = [serving.PUZZLEDROP, "board", name, "--json", "--endpoint-url", url]
    board = partial(subprocess.check_output, command, text=True)
    assert [json.loads(row)["tries"] for row in board().splitlines()] == [_TRIES] * size
    return board
