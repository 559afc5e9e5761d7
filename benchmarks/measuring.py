"""Clocks and memory gauges, and the row that a benchmark reports."""

import json
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGES = ("solver", "handlers", "puzzledrop")

# A child's peak memory starts from its parent's, so a small process in between starts it.
_LAUNCHER = """
import json, resource, subprocess, sys, time
started = time.perf_counter()
done = subprocess.run(sys.argv[1:], capture_output=True, text=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
print(json.dumps([time.perf_counter() - started, megabytes, done.stdout + done.stderr]))
"""


@dataclass(frozen=True)
class Row:
    what: str
    measured: str
    ratio: str = ""
    goal: str = ""
    reached: bool | None = None


@dataclass(frozen=True)
class Process:
    seconds: float
    megabytes: float
    output: str


def fastest(*contenders: Callable[[], object], rounds: int) -> list[float]:
    """Each one's best time. They take turns, so that a busy moment hits them alike."""
    best = [float("inf")] * len(contenders)
    for _ in range(rounds):
        for index, contender in enumerate(contenders):
            started = time.perf_counter()
            contender()
            best[index] = min(best[index], time.perf_counter() - started)
    return best


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def process(*command: str | Path) -> Process:
    output = subprocess.check_output([sys.executable, "-c", _LAUNCHER, *command], cwd=ROOT)
    return Process(*json.loads(output))


def unpack_release(commit: str, folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    return folder


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"
