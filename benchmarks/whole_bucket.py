"""`backfill`, `report` and `wait` on a full bucket, against a plain boto3 loop with ten threads."""

import asyncio
import json
import multiprocessing
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import parse_qs, urlsplit

from botocore.exceptions import ClientError

from benchmarks.measuring import ROOT, Row, fastest, ms, process
from puzzledrop.stack.access.local_stack import local_clients
from solver.judging import uploads
from solver.results import Source

_KEYS = 20_000
_KEYS_OF_A_PLAIN_LOOP = 5_000
_DELAY = 0.1
_SNAKE = (ROOT / "examples/snake-sample.in").read_bytes()
_RESULT = uploads.encode_result(
    uploads.judge_upload(Source("KEY", None, "puzzles", "KEY", "1"), _SNAKE), ""
).body
_COUNTS = {"ApproximateNumberOfMessages": "0", "ApproximateNumberOfMessagesNotVisible": "0"}
_EMPTY_QUEUE = json.dumps({"QueueUrl": "uploads", "Attributes": _COUNTS}).encode()


@dataclass(frozen=True)
class _Bucket:
    keys: int
    has_results: bool


def backfill_rows() -> Iterator[Row]:
    with _serving(_Bucket(_KEYS, has_results=False)) as url:
        (ours,) = fastest(partial(_run, "backfill", url), rounds=1)
    yield _against_plain("backfill", ours, _plain_seconds(_plain_backfill, has_results=False), 10)


def batch_rows() -> Iterator[Row]:
    with _serving(_Bucket(_KEYS, has_results=True)) as url:
        commands = (partial(_run, words, url) for words in ("report", "wait --prefix="))
        report, wait = fastest(*commands, rounds=2)
    yield _against_plain("report", report, _plain_seconds(_plain_report, has_results=True), 4)
    what = f"`wait --prefix`, {_KEYS:,} keys, 100 ms each"
    ratio = wait / report
    measured = f"{ms(wait)}; `report` {ms(report)}"
    yield Row(what, measured, f"{ratio:.2f}x time", "1.2 or less", ratio <= 1.2)


def _plain_seconds(loop: Callable[[str], None], has_results: bool) -> float:
    """The loop is bound by latency, so its time on a part of the keys scales to all."""
    with _serving(_Bucket(_KEYS_OF_A_PLAIN_LOOP, has_results)) as url:
        local_clients(url)("s3")  # boto3 loads once, and that must not be scaled
        (seconds,) = fastest(partial(loop, url), rounds=1)
    return seconds * _KEYS / _KEYS_OF_A_PLAIN_LOOP


def _against_plain(verb: str, ours: float, theirs: float, goal: int) -> Row:
    what = f"`{verb}`, {_KEYS:,} keys, 100 ms each"
    measured = f"{ms(ours)}; plain loop {ms(theirs)}, scaled from {_KEYS_OF_A_PLAIN_LOOP:,} keys"
    ratio = theirs / ours
    return Row(what, measured, f"{ratio:.1f}x as fast", f"{goal} or more", ratio >= goal)


def memory_rows() -> Iterator[Row]:
    for words, has_results in (("backfill", False), ("report --json", True)):
        peaks = []
        for keys in (_KEYS // 10, _KEYS):
            with _serving(_Bucket(keys, has_results)) as url:
                command = ["-m", "puzzledrop", *words.split(), "--endpoint-url", url]
                peaks.append(process(sys.executable, *command).megabytes)
        small, large = peaks
        growth = f"{(large - small) * 1e6 / (0.9 * _KEYS):,.0f} bytes a key"
        yield Row(f"`{words}`, 2,000 and 20,000 keys", f"{small:.0f} MB and {large:.0f} MB", growth)


@contextmanager
def _serving(bucket: _Bucket) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0), backlog=256) as listener:
        server = multiprocessing.Process(target=_serve, args=(listener, bucket))
        server.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.kill()


def _run(words: str, url: str) -> None:
    command = [sys.executable, "-m", "puzzledrop", *words.split(), "--endpoint-url", url]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert output.endswith((f"Queued {_KEYS} of {_KEYS} uploads.\n", f"{_KEYS} solved\n"))


def _pages(s3: Any, bucket: str) -> Iterator[list[str]]:
    for page in s3.get_paginator("list_objects_v2").paginate(Bucket=bucket):
        yield [item["Key"] for item in page["Contents"]]


def _plain_backfill(url: str) -> None:
    s3, sqs = map(local_clients(url), ("s3", "sqs"))

    def queue_the_unanswered(keys: list[str]) -> None:
        entries = []
        for number, key in enumerate(keys):
            try:
                s3.head_object(Bucket="results", Key=f"{key}.json")
            except ClientError:
                entries.append({"Id": str(number), "MessageBody": key})
        sqs.send_message_batch(QueueUrl="uploads", Entries=entries)

    with ThreadPoolExecutor(10) as pool:
        tens = (page[at : at + 10] for page in _pages(s3, "puzzles") for at in range(0, 1000, 10))
        list(pool.map(queue_the_unanswered, tens))


def _plain_report(url: str) -> None:
    s3 = local_clients(url)("s3")
    with ThreadPoolExecutor(10) as pool:
        keys = (key for page in _pages(s3, "results") for key in page)
        list(pool.map(lambda k: json.load(s3.get_object(Bucket="results", Key=k)["Body"]), keys))


def _serve(listener: socket.socket, bucket: _Bucket) -> None:
    """moto would be the limit, so this makes its replies up, in a process of its own."""

    async def converse(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, OSError):
            while head := (await reader.readuntil(b"\r\n\r\n")).decode().lower():
                length = head.partition("content-length:")[2].split()[:1] or ["0"]
                await reader.readexactly(int(length[0]))
                method, target = head.split()[:2]
                status, body = _reply(method, target, bucket)
                await asyncio.sleep(_DELAY)
                writer.write(
                    b"HTTP/1.1 %d -\r\nContent-Length: %d\r\n\r\n" % (status, len(body)) + body
                )

    async def run() -> None:
        await (await asyncio.start_server(converse, sock=listener)).serve_forever()

    asyncio.run(run())


def _reply(method: str, target: str, bucket: _Bucket) -> tuple[int, bytes]:
    path, query = urlsplit(target).path, parse_qs(urlsplit(target).query, True)
    if method != "get":
        return (404, b"") if method == "head" else (200, _EMPTY_QUEUE)
    if path.endswith(".json"):
        return 200, _RESULT.replace(b"KEY", path.removeprefix("/results/")[:-5].encode())
    start = int(query.get("key-marker", query.get("continuation-token", ["0"]))[0])
    start = int(query.get("start-after", [str(start)])[0].partition(".")[0])
    count = bucket.keys if path == "/puzzles" or bucket.has_results else 0
    tag = "Version" if "versions" in query else "Contents"
    items = "".join(
        f"<{tag}><Key>{number:05}.in{'.json' * (path == '/results')}</Key><Size>99</Size>"
        "<VersionId>1</VersionId><IsLatest>true</IsLatest><ETag>0</ETag>"
        f"<LastModified>2026-01-01T00:00:00.000Z</LastModified></{tag}>"
        for number in range(start, min(start + 1000, count))
    )
    markers = (f"<{n}>{start + 1000}</{n}>" for n in ("NextKeyMarker", "NextContinuationToken"))
    more = f"<IsTruncated>true</IsTruncated>{''.join(markers)}" * (start + 1000 < count)
    return 200, f"<Listing>{items}{more}</Listing>".encode()
