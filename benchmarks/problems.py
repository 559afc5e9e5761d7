"""Added types at their limits: the largest inputs in one batch, and very long answers."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from benchmarks.measuring import ROOT, Row, fastest, ms
from puzzledrop.local import local_resources, start_stack
from puzzledrop.stack import local_stack
from solver.files import File, in_memory
from solver.judging.answers import judge_whole_answer
from solver.puzzles import LARGEST_MAX_BYTES, AnswerForm
from tests.support.puzzles import contest
from tests.support.puzzles.packages import Packages

_INVOKE = """
import json, sys
from handlers.app import handler
reply = handler(json.loads(sys.argv[1]), None)
sys.exit([result["outcome"] for result in reply["results"]] != ["solved"] * 10)
"""


def rows() -> Iterator[Row]:
    yield _long_answers()
    yield _largest_inputs()


def _long_answers() -> Row:
    """Every number differs in form, so none is settled by comparing text."""
    form = AnswerForm(r"\d+", (), tolerance=1e-6)

    def judge(theirs: bytes, ours: str) -> None:
        file = File("1.out", len(theirs), partial(in_memory, theirs))
        assert judge_whole_answer(file, form, ours, bool).verdict == "correct"

    def answers(lines: int) -> tuple[bytes, str]:
        theirs = "".join(f"{number}.0000001\n" for number in range(lines))
        return theirs.encode(), "\n".join(map(str, range(lines)))

    short, long = answers(50_000), answers(500_000)
    ten_short, one_long = fastest(
        lambda: [partial(judge, *short)() for _ in range(10)], partial(judge, *long), rounds=3
    )
    ratio = one_long / (ten_short / 10)
    measured = f"{ms(one_long)} for 500,000; {ms(ten_short / 10)} for 50,000"
    return Row(
        "10 times an answer's lines", measured, f"{ratio:.1f}x time", "12 or less", ratio <= 12
    )


def _largest_inputs() -> Row:
    memory = local_resources()[local_stack.LOCAL_FUNCTION]["MemorySize"]
    data = b"1234567\n" * (LARGEST_MAX_BYTES // 8)
    with tempfile.TemporaryDirectory() as site, start_stack(trigger=False) as local:
        source = contest.problem("largest", f"max_bytes={LARGEST_MAX_BYTES}")
        Packages(Path(site)).install("largest", source)
        records = []
        for number in range(10):
            key = f"largest/{number}.in"
            local.stack.s3.put_object(Bucket="puzzles", Key=key, Body=data)
            subject = {"bucket": {"name": "puzzles"}, "object": {"key": key, "size": len(data)}}
            records.append({"eventName": "ObjectCreated:Put", "s3": subject})
        settings = {
            "PYTHONPATH": site,
            "AWS_ENDPOINT_URL_S3": local.url,
            "RESULTS_BUCKET": "results",
        }
        started = time.perf_counter()
        megabytes = _peak_with_workers(json.dumps({"Records": records}), os.environ | settings)
        seconds = time.perf_counter() - started
    measured = f"{ms(seconds)}, {megabytes:.0f} MB with the type's worker"
    share = f"{megabytes / memory:.0%} of memory"
    return Row("batch of 10 inputs of 32 MiB", measured, share, "it fits", megabytes < memory)


def _peak_with_workers(event: str, environment: dict[str, str]) -> float:
    command = [sys.executable, "-c", _INVOKE, event]
    peak = 0
    with psutil.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL) as function:
        while function.poll() is None:
            with suppress(psutil.Error):
                processes = [function, *function.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in processes))
            time.sleep(0.01)
    assert function.returncode == 0
    return peak / 1e6
