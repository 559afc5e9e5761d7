"""Many files through the local stack: beside Lithops, and beside the last release."""

import compileall
import json
import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import solver
from benchmarks.measuring import ROOT, Row, fastest, ms, unpack_release
from puzzledrop.stack.access.local_stack import local_clients
from solver.puzzles import Rng, registry
from tests.support.puzzles.generators import zip_of
from tests.support.stack import serving

_RELEASE = "6e29179"
_MOST_SLOWDOWN = 1.15
_MANY = 10_000
_DISTINCT = 200  # making one takes far longer than solving it, and nothing here keeps a cache
_PUZZLEDROP = (sys.executable, "-m", "puzzledrop")
_LITHOPS = (ROOT / ".venv-lithops/bin/python", "-P", ROOT / "benchmarks/lithops_job.py")
_MAP = """
import pathlib, sys
from puzzledrop import Client
with Client() as client:
    for result in client.map(sorted(pathlib.Path(sys.argv[1]).iterdir())):
        print(result.answer)
"""
_SOLVE = """
import pathlib, sys
from puzzledrop import Client
with Client() as client:
    document = client.solve(pathlib.Path(sys.argv[1]))
for result in document.members if document.status == "archive" else [document]:
    print(result.answer)
"""


@dataclass(frozen=True)
class _Inputs:
    folder: Path
    as_one: Path  # the only file, or a zip of them all
    answers: list[str]
    bare_seconds: float  # for `solver.solve` alone, on one core


def lithops_rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        inputs = _write_inputs(Path(scratch), "pet_snake", _fresh_puzzles("pet_snake"), _MANY)
        # Lithops keeps its files below these two.
        apart = ("env", f"HOME={scratch}", f"TMPDIR={scratch}", ROOT / "infra/loopback-only.sh")

        def job(*command: str | Path) -> Callable[[], None]:
            return partial(_run, ROOT, inputs, *apart, *command)

        theirs, mapped, submitted = fastest(
            job(*_LITHOPS, inputs.folder, "ours"),
            job(sys.executable, "-c", _MAP, inputs.folder),
            job(*_PUZZLEDROP, "submit", "--json", inputs.folder),
            rounds=2,
        )
        (plain,) = fastest(job(*_LITHOPS, inputs.folder, "plain"), rounds=1)

    for way, ours in (("`map`", mapped), ("`submit`", submitted)):
        what = f"{way} on {_MANY:,} snakes"
        measured = f"{ms(ours)}; Lithops with our solver {ms(theirs)}"
        yield Row(what, measured, f"{ours / theirs:.2f}x time", "2 or less", ours <= 2 * theirs)
        measured = f"{ms(ours)}; Lithops with a plain solution {ms(plain)}"
        yield Row(what, measured, f"{ours / plain:.2f}x time", "0.5 or less", ours <= plain / 2)


def grid_rows() -> Iterator[Row]:
    serve: Any = serving.serve
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as exits:
        release = unpack_release(_RELEASE, Path(scratch, "release"))
        compileall.compile_dir(release, quiet=2)
        servers = {}
        for code in (ROOT, release):
            options = ("--data", tempfile.mkdtemp(dir=scratch))
            starting = serve(*options, program=_PUZZLEDROP, cwd=code, env=_environment(code))
            servers[code] = exits.enter_context(starting)

        for puzzle_type, plural in (("treasure_map", "maps"), ("pet_snake", "snakes")):
            puzzles = _fresh_puzzles(puzzle_type)
            for count in (1, 100, _MANY):
                inputs = _write_inputs(Path(scratch), puzzle_type, puzzles, count)
                for way, (run, rounds) in _ways(inputs, servers).items():
                    both = (partial(run, ROOT), partial(run, release))
                    ours, theirs = fastest(*both, rounds=1 if count == _MANY else rounds)
                    yield _compared(f"{way}, {plural}: {count:,}", ours, theirs, inputs)


def _ways(
    inputs: _Inputs, servers: dict[Path, Any]
) -> dict[str, tuple[Callable[[Path], None], int]]:
    """Gives each way in, with its number of rounds. All but the upload include the start."""

    def process(*command: str | Path) -> Callable[[Path], None]:
        return lambda code: _run(code, inputs, *command)

    return {
        "`solve`": (process(*_PUZZLEDROP, "solve", "--json", inputs.folder), 5),
        "`submit`": (process(*_PUZZLEDROP, "submit", "--json", inputs.folder), 2),
        "`Client.solve`": (process(sys.executable, "-c", _SOLVE, inputs.as_one), 2),
        "`map`": (process(sys.executable, "-c", _MAP, inputs.folder), 2),
        "into `serve`": (lambda code: _upload(servers[code], inputs), 3),
    }


def _compared(what: str, ours: float, theirs: float, inputs: _Inputs) -> Row:
    ratio = ours / theirs
    measured = f"{ms(ours)}; {_RELEASE} {ms(theirs)}; bare solver {ms(inputs.bare_seconds)}"
    return Row(what, measured, f"{ratio:.2f}x time", "1.15 or less", ratio <= _MOST_SLOWDOWN)


def _fresh_puzzles(puzzle_type: str) -> list[bytes]:
    random_case = registry.named(puzzle_type).random_case
    assert random_case
    rng = Rng(secrets.token_hex(8))
    return [random_case(rng) for _ in range(_DISTINCT)]


def _write_inputs(scratch: Path, name: str, puzzles: list[bytes], count: int) -> _Inputs:
    folder = scratch / f"{name}-{count}"
    folder.mkdir()
    files = {f"{n:05}.in": data for n, data in enumerate(islice(cycle(puzzles), count))}
    for file_name, data in files.items():
        (folder / file_name).write_bytes(data)
    as_one = folder.with_suffix(".zip" if count > 1 else ".in")
    as_one.write_bytes(zip_of(files) if count > 1 else puzzles[0])

    distinct = puzzles[:count]
    answers = [solver.solve(data).answer for data in distinct]
    (seconds,) = fastest(lambda: list(map(solver.solve, distinct)), rounds=2)
    all_answers = list(islice(cycle(answers), count))
    return _Inputs(folder, as_one, all_answers, seconds * count / len(distinct))


def _run(code: Path, inputs: _Inputs, *command: str | Path) -> None:
    """Runs a command that prints an answer or a result on each line, and checks them all."""
    output = subprocess.check_output(command, cwd=code, env=_environment(code), text=True)
    lines = output.splitlines()
    if "--json" in command:
        lines = [json.loads(line)["answer"] for line in lines]
    assert lines == inputs.answers


def _environment(code: Path) -> dict[str, str]:
    return os.environ | {"PYTHONPATH": str(code)}


def _upload(server: Any, inputs: _Inputs) -> None:
    """Sends loose files ten at a time, as the AWS CLI does, but the largest number as one zip."""
    s3 = _s3_of(server.url)
    files = [inputs.as_one] if len(inputs.answers) == _MANY else list(inputs.folder.iterdir())
    prefix = secrets.token_hex(8)

    def put(file: Path) -> None:
        s3.put_object(Bucket="puzzles", Key=f"{prefix}/{file.name}", Body=file.read_bytes())

    with ThreadPoolExecutor(10) as pool:
        uploads = pool.map(put, files)
        announced = list(islice((line for line in server.stdout if prefix in line), len(files)))
        list(uploads)
    assert sum("solved" in line for line in announced) == len(files)


@cache
def _s3_of(url: str) -> Any:
    return local_clients(url)("s3")
