"""Where people wait for the command."""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import solver
from benchmarks.measuring import ROOT, Row, fastest, ms
from puzzledrop.stack.access.local_stack import local_clients
from tests.support.puzzles import generators

_COMMAND = (sys.executable, "-m", "puzzledrop")
_run = subprocess.check_output


def rows() -> Iterator[Row]:
    submit = partial(_run, [*_COMMAND, "submit", ROOT / "examples/snake-full-size.in"])
    moto = partial(_run, [sys.executable, "-c", "import moto.server, moto.s3, moto.sqs"])
    yield _row("`submit` on one file", "importing moto", *fastest(submit, moto, rounds=6))

    snakes = [generators.snake(seed) for seed in range(20)] * 500
    with tempfile.TemporaryDirectory() as folder:
        for number, snake in enumerate(snakes):
            Path(folder, f"{number}.in").write_bytes(snake)
        solve = partial(_run, [*_COMMAND, "solve", folder])
        times = fastest(solve, lambda: list(map(solver.solve, snakes)), rounds=3)
    yield _row("`solve` on a folder of 10,000", "the solver in a bare loop", *times)
    yield Row("2,000 files into `serve`", ms(_burst(snakes[:2000])))


def _row(what: str, baseline: str, ours: float, theirs: float) -> Row:
    return Row(what, f"{ms(ours)}; {baseline} {ms(theirs)}", f"{ours / theirs:.2f}x time")


def _burst(files: list[bytes]) -> float:
    """From the first upload to the last result, with ten uploads at once as the AWS CLI makes."""
    command = [*_COMMAND, "serve", "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        assert run.stdout
        try:
            url = next(filter(None, (re.search(r"URL=(\S+)", line) for line in run.stdout)))[1]
            s3, started = local_clients(url)("s3"), time.perf_counter()
            with ThreadPoolExecutor(10) as pool:
                for number, data in enumerate(files):
                    pool.submit(s3.put_object, Bucket="puzzles", Key=f"{number}.in", Body=data)
                results = (line for line in run.stdout if line.startswith("solved"))
                assert len({next(results) for _ in files}) == len(files)
            return time.perf_counter() - started
        finally:
            run.terminate()
