"""The local bucket when it is full, against one that is not. It needs 2,000 MB of free disk."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from typing import Any

import psutil
import requests

from benchmarks.measuring import Row, fastest, ms
from puzzledrop.local import start_stack
from puzzledrop.local.emulator import MOTO_LOCK, DirectBucket, StoredVersion
from tests.support.stack import serving

_FILES = 500
_FILE_BYTES = 4_000_000  # moto would hold each of these in memory
_ROUNDS = 3
_KEYS_BY_BUCKET = {"few": 200, "many": 20_000}
_LISTINGS = {
    "ListObjects": "marker",
    "ListObjectsV2": "list-type=2&start-after",
    "ListObjectVersions": "versions&key-marker",
}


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


def listing_rows() -> Iterator[Row]:
    """Asks for one key from the middle, with no boto3, whose own cost would hide the server's."""
    with start_stack(trigger=False, with_page=False) as local, requests.Session() as session:
        for bucket, count in _KEYS_BY_BUCKET.items():
            _add_keys(bucket, count)

        def page(bucket: str, marker: str) -> None:
            middle = _KEYS_BY_BUCKET[bucket] // 2
            reply = session.get(f"{local.url}/{bucket}?max-keys=1&{marker}={middle:05}")
            assert f"<Key>{middle + 1:05}</Key>" in reply.text

        for call, marker in _LISTINGS.items():
            few, many = fastest(
                *(partial(page, name, marker) for name in _KEYS_BY_BUCKET), rounds=50
            )
            measured = f"{ms(many)}; with 200 files, {ms(few)}"
            yield Row(f"{call}, 1 of 20,000", measured, f"{many / few:.2f}×", "2×", many <= 2 * few)


def _add_keys(bucket: str, count: int) -> None:
    with MOTO_LOCK:
        for number in range(count):
            version = StoredVersion(
                bucket, f"{number:05}", "1", datetime(2026, 1, 1), "0", {}, 0, {}
            )
            DirectBucket(bucket).restore(version)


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
