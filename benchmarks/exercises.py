"""The board of a small class and of a large one."""

import json
import subprocess
from collections.abc import Iterator
from functools import partial

from benchmarks.measuring import Row, fastest, ms
from puzzledrop.classroom import exercises, tries
from puzzledrop.classroom.links import Exercise
from puzzledrop.console import SILENT
from puzzledrop.stack.served import served_at
from tests.support import serving


def rows() -> Iterator[Row]:
    history = tries.encode([tries.Try(n, ["1"] * 3, n, ["2"] * 3) for n in range(20)])
    with serving.serve() as server:
        stack, boards = served_at(server.url), []
        for size in (30, 300):
            exercises.enrol(
                SILENT, stack, str(size), "pet_snake", list(map(str, range(size))), 1, ()
            )
            for pupil in next(exercises.watch(stack, str(size)))[0].pupils:
                key = Exercise("", str(size)).progress(pupil.id)
                stack.s3.put_object(Bucket=stack.link_bucket, Key=key, Body=history)
            command = [
                serving.PUZZLEDROP,
                "board",
                str(size),
                "--json",
                "--endpoint-url",
                server.url,
            ]
            boards.append(partial(subprocess.check_output, command))
            assert [json.loads(row)["tries"] for row in boards[-1]().splitlines()] == [20] * size
        small, large = fastest(*boards, rounds=5)
    measured, ratio = f"{ms(large)}; for 30, {ms(small)}", large / small
    yield Row("board of 300 with 20 tries each", measured, f"{ratio:.1f}x", "13x", ratio <= 13)
