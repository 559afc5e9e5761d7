"""`serve` with 2,000 MB stored, against `serve` with nothing. It needs that much free disk."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psutil
import requests

from benchmarks.measuring import Row, ms
from tests.support.stack import serving

_FILES = 500
_FILE_BYTES = 4_000_000  # moto would hold each of these in memory
_ROUNDS = 3


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryDirectory() as full:
        with _server(full) as server:
            before = _megabytes(server)
            _fill(server)
            yield _memory_row("after taking 2,000 MB", _megabytes(server), before)

        seconds: dict[str, list[float]] = {empty: [], full: []}
        megabytes = {}
        for folder in [empty, full] * _ROUNDS:
            started = time.perf_counter()
            with _server(folder) as server:
                seconds[folder].append(time.perf_counter() - started)
                megabytes[folder] = _megabytes(server)

    yield _memory_row("started with 2,000 MB", megabytes[full], megabytes[empty])
    ratio = min(seconds[full]) / min(seconds[empty])
    measured = f"{ms(min(seconds[full]))}; empty, {ms(min(seconds[empty]))}"
    yield Row("ready with 2,000 MB", measured, f"{ratio:.2f}×", "2×", ratio <= 2)


def _memory_row(what: str, full: int, empty: int) -> Row:
    grown = full - empty
    measured = f"{full} MB; empty, {empty} MB"
    return Row(what, measured, f"{grown} MB more", "100 MB more", grown <= 100)


@contextmanager
def _server(folder: str) -> Iterator[Any]:
    """It solves nothing, so that the figures are those of storing alone."""
    serve: Any = serving.serve
    with serve("--data", folder, "--no-trigger") as server:
        yield server


def _fill(server: Any) -> None:
    body = os.urandom(_FILE_BYTES)
    for number in range(_FILES):
        requests.put(f"{server.url}/puzzles/{number}", body, timeout=60).raise_for_status()


def _megabytes(server: Any) -> int:
    return int(psutil.Process(server.pid).memory_info().rss) // 10**6
