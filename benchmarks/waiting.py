"""Where people wait for the command, against the first release as git has it."""

import compileall
import hashlib
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.measuring import PACKAGES, ROOT, Row, fastest, ms
from puzzledrop.local.addresses import dummy_environment, local_clients
from tests.support import generators

_RELEASE = "ab94607"
_COMMAND = (sys.executable, "-P", "-c", "from puzzledrop.cli import main; main()")


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        before, folder = Path(scratch, "before"), Path(scratch, "puzzles")
        before.mkdir()
        folder.mkdir()
        listing = ("git", "archive", _RELEASE, *PACKAGES, "template.yaml")
        packed = subprocess.check_output(listing, cwd=ROOT)
        subprocess.run(("tar", "-x"), input=packed, cwd=before, check=True)
        compileall.compile_dir(before, quiet=1)
        trees = (ROOT, before)

        one = ROOT / "examples/snake-full-size.in"
        times = fastest(*(partial(_run, tree, "submit", one) for tree in trees), rounds=10)
        yield _row("`submit` on one file", times, 1.5)

        snakes = [generators.snake(seed) for seed in range(20)]
        for number in range(10_000):
            (folder / f"{number}.in").write_bytes(snakes[number % 20])
        assert len({_answers(tree, folder) for tree in trees}) == 1
        times = fastest(*(partial(_run, tree, "solve", folder) for tree in trees), rounds=4)
        yield _row("`solve` on a folder of 10,000", times, 1.6)

        yield _row("2,000 files into `serve`", [_burst(tree, snakes * 100) for tree in trees], 2)


def _row(what: str, times: list[float], goal: float) -> Row:
    now, before = times
    measured = f"{ms(now)}; first release {ms(before)}"
    return Row(
        what, measured, f"{before / now:.2f}x as fast", f"{goal} or more", before / now >= goal
    )


def _environment(tree: Path) -> dict[str, str]:
    # The first release did not install botocore's `crt`, which takes time to import.
    own = {} if tree == ROOT else {"BOTO_DISABLE_CRT": "true"}
    return dummy_environment() | {"PYTHONPATH": str(tree)} | own


def _run(tree: Path, *arguments: str | Path) -> str:
    return subprocess.check_output([*_COMMAND, *arguments], env=_environment(tree), text=True)


def _answers(tree: Path, folder: Path) -> str:
    results = map(json.loads, _run(tree, "solve", "--json", folder).splitlines())
    found = [(result["source"], result["details"], result["notes"]) for result in results]
    return hashlib.sha256(json.dumps(found).encode()).hexdigest()


def _burst(tree: Path, files: list[bytes]) -> float:
    """From the first upload to the last result, with ten uploads at once as the AWS CLI makes."""
    command = [*_COMMAND, "serve", "--port=0"]
    with subprocess.Popen(
        command, env=_environment(tree), stdout=subprocess.PIPE, text=True
    ) as run:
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
