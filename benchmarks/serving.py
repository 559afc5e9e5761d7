"""`serve` under a crowd and under hard uploads. It reads memory from /proc, so it needs Linux."""

import os
import re
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import psutil
import requests

from benchmarks.measuring import ROOT, Row, ms, unpack_release
from puzzledrop.local.storage import bodies, sqlite_file
from puzzledrop.stack.access.local_stack import local_clients
from tests.support.files.packers import as_zip as _as_zip
from tests.support.page import visitor
from tests.support.samples import EXAMPLES, SUSHI
from tests.support.stack import serving
from tests.support.stack.driver import eventually as _eventually

Visitor: Any = visitor.Visitor
eventually: Any = _eventually
as_zip: Any = _as_zip
SNAKE = (EXAMPLES / "snake-full-size.in").read_bytes()
_BASELINE_RELEASE = "dd9f43e"
_BURST = 400


def burst_rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as release:
        theirs = _cpu_for_a_burst(unpack_release(_BASELINE_RELEASE, Path(release)))
    ours = _cpu_for_a_burst(ROOT)
    ratio = ours / theirs
    what = f"CPU for a burst of {_BURST} snakes"
    measured = f"{ms(ours)}; release {_BASELINE_RELEASE} {ms(theirs)}"
    yield Row(what, measured, f"{ratio:.2f}x CPU", "0.6 or less", ratio <= 0.6)


def rows() -> Iterator[Row]:
    small, large = (_seconds_to_start(files) for files in (2000, 20_000))
    reached = small < 20 and large / small <= 13
    measured = f"{ms(small)}; with 20,000, {ms(large)}"
    yield Row("ready with 2,000 files", measured, f"{large / small:.1f}×", "20 s, 13×", reached)

    with _server() as server, ThreadPoolExecutor(300) as pool:
        seconds = _timed(lambda: list(pool.map(lambda n: _drop(server, SNAKE, n), range(300))))
        peak = _megabytes(server)
        yield Row("300 visitors at once", f"{ms(seconds)}, {peak} MB", "", "500 MB", peak < 500)

    with _server() as server, ThreadPoolExecutor(30) as pool:
        ann, files = Visitor(server.link), [{"name": "<a" * 200_000, "size": 1}]
        seconds = _timed(lambda: ann.ask("sign", files=files))
        yield Row("refusing a name of 400 KB", ms(seconds), "", "1 s", seconds < 1)
        before, body = _megabytes(server), b"[" + b"[]," * 2_000_000
        list(pool.map(lambda _: requests.post(f"{ann.page}api/sign", body, timeout=60), range(30)))
        grown = _megabytes(server) - before
        yield Row("refusing 30 bodies of 6 MB", f"{grown} MB more", "", "100 MB", grown < 100)

        slow = as_zip({f"{n}.in": b">\n" * 524_000 + b"\n1,0\n" for n in range(128)})
        ann.drop({f"{n}.zip": slow for n in range(3)})
        seconds = max(_timed(lambda: _drop(server, SUSHI)) for _ in range(10))
        yield Row("a map behind three slow zips", ms(seconds), "", "2 s", seconds <= 2)

    with _server() as server, ThreadPoolExecutor(16) as pool:
        large_zip, before = as_zip({"a.bin": os.urandom(63 << 20)}), _megabytes(server, "VmRSS")
        for _ in range(9):
            _drop(server, large_zip)
        grown, peak = _megabytes(server, "VmRSS") - before, _megabytes(server)
        measured = f"{grown} MB more afterwards, {peak} MB at the peak"
        yield Row("nine zips of 63 MiB", measured, "", "595 MB more", grown < 595)

        ann, names = Visitor(server.link, "0" * 32), (f"{n}{'😀' * 240}.in" for n in range(16_000))
        uploads = [_drop(server, data) for data in (as_zip(dict.fromkeys(names, b"")), SUSHI)]
        large, small = (
            _timed(lambda: list(pool.map(lambda id: ann.ask("result", id=id), [upload] * 64))) / 64  # noqa: B023
            for upload in uploads
        )
        measured = f"{ms(large)}; of a small one, {ms(small)}"
        yield Row("polling a result of 50 MB", measured, "", "50 ms", large < 0.05)


@contextmanager
def _server(folder: str | None = None) -> Iterator[Any]:
    serve: Any = serving.serve
    with tempfile.TemporaryDirectory() as own, serve("--data", folder or own) as server:
        threading.Thread(target=server.stdout.read, daemon=True).start()
        yield server


def _drop(server: Any, data: bytes, number: int = 0) -> str:
    """Waits for its answer, as the page does."""
    ann, files = Visitor(server.link, f"{number:032}"), [{"name": "a", "size": len(data)}]
    (form,) = eventually(lambda: ann.ask("sign", files=files).json().get("uploads"), 300, 0.3)
    ann.post(form, data).raise_for_status()
    eventually(lambda: ann.ask("result", id=form["id"]).json()["status"] != "waiting", 300, 0.2)
    return str(form["id"])


def _cpu_for_a_burst(checkout: Path) -> float:
    """Counts from the first upload to the last result, with ten at once as the AWS CLI sends."""
    serve: Any = serving.serve
    program = (sys.executable, "-m", "puzzledrop")  # it takes the code from its working folder
    with (
        tempfile.TemporaryDirectory() as folder,
        serve("--data", folder, program=program, cwd=checkout) as server,
        ThreadPoolExecutor(10) as pool,
    ):
        s3 = local_clients(server.url)("s3")
        before = _cpu_seconds(server)
        for number in range(_BURST):
            pool.submit(s3.put_object, Bucket="puzzles", Key=f"{number}.in", Body=SNAKE)
        results = (line for line in server.stdout if line.startswith("solved"))
        assert len(set(islice(results, _BURST))) == _BURST
        return _cpu_seconds(server) - before


def _cpu_seconds(server: Any) -> float:
    """Adds up user and system time, of `serve` and of every process that it has started."""
    parent = psutil.Process(server.pid)
    family = [parent, *parent.children(recursive=True)]
    times = [process.cpu_times() for process in family]
    running = sum(each.user + each.system for each in times)
    ended = sum(each.children_user + each.children_system for each in times)
    return running + ended


def _seconds_to_start(files: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        with _server(folder) as server:
            _drop(server, SNAKE)
        _multiply(Path(folder), files)
        started = time.perf_counter()
        with _server(folder):
            return time.perf_counter() - started


def _multiply(folder: Path, files: int) -> None:
    """Copies the folder's one upload and its result, which is far quicker than uploading."""
    stored = bodies.Bodies(folder / bodies.FOLDER_NAME, is_durable=False)
    with closing(sqlite_file.connect(folder / sqlite_file.FILE_NAME)) as database, database:
        pair = list(sqlite_file.rows(database, "bucket != 'links'"))
        for copy in range(1, files):
            for number, bucket, key, *rest in pair:
                added = database.execute(sqlite_file.INSERT, (None, bucket, f"{copy}/{key}", *rest))
                stored.write(added.lastrowid or 0, stored.path(number).read_bytes())


def _timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _megabytes(server: Any, field: str = "VmHWM") -> int:
    """Adds up `serve` and the workers that it has now."""
    parent = psutil.Process(server.pid)
    kibibytes = 0
    for process in (parent, *parent.children(recursive=True)):
        status = Path(f"/proc/{process.pid}/status").read_text()
        kibibytes += sum(map(int, re.findall(rf"{field}:\s*(\d+)", status)))
    return kibibytes * 1024 // 10**6
