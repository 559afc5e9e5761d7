"""The real handler against the embedded stack: requests, latency, archives and memory."""

import json
import random
import sys
import time
from collections.abc import Iterator
from typing import Any

import solver
from benchmarks.measuring import Process, Row, fastest, ms, process
from handlers import clients
from handlers.app import handler
from puzzledrop.local import local_resources, start_stack
from puzzledrop.stack import Stack
from puzzledrop.stack.access.local_stack import LOCAL_FUNCTION
from solver.files import limits
from tests.support.files import worst_shapes
from tests.support.puzzles import generators

_INVOKE = """
import json, sys
from handlers.app import handler
print(handler(json.loads(sys.argv[1]), None))
"""


def rows() -> Iterator[Row]:
    snakes = [generators.snake(seed) for seed in range(20)]
    with start_stack(trigger=False) as local:
        yield from _requests(local.stack, snakes[0])
        yield _latency(local.stack, snakes[:10])
        yield _archive(local.stack, snakes * 500)
        yield from _largest(local.stack, snakes)


def _upload(stack: Stack, contents: list[bytes]) -> dict[str, Any]:
    """Stores each under a new key, and returns one event for them all."""
    records = []
    for data in contents:
        key = str(time.time_ns())
        stack.s3.put_object(Bucket=stack.puzzle_bucket, Key=key, Body=data)
        subject = {
            "bucket": {"name": stack.puzzle_bucket},
            "object": {"key": key, "size": len(data)},
        }
        records.append({"eventName": "ObjectCreated:Put", "s3": subject})
    return {"Records": records}


def _requests(stack: Stack, snake: bytes) -> Iterator[Row]:
    methods: list[str] = []

    def count(request: Any, **_: Any) -> None:
        methods.append(request.method)

    clients.s3().meta.events.register("before-send", count)
    for what, data, goal in (
        ("upload", snake, "GET, PUT"),
        ("archive", generators.zip_of({"1.in": snake, "2": snake}), "GET, HEAD, PUT"),
    ):
        methods.clear()
        handler(_upload(stack, [data]), None)
        made = ", ".join(methods)
        yield Row(f"S3 requests for a new {what}", made, "", goal, made == goal)
    clients.s3().meta.events.unregister("before-send", count)


def _latency(stack: Stack, snakes: list[bytes]) -> Row:
    def delay(**_: Any) -> None:
        time.sleep(0.1)

    batches = [_upload(stack, snakes) for _ in range(3)]
    singles = [_upload(stack, [snake]) for snake in snakes * 3]
    clients.s3().meta.events.register("before-send", delay)
    together, in_turn = fastest(
        lambda: handler(batches.pop(), None),
        lambda: [handler(singles.pop(), None) for _ in snakes],
        rounds=3,
    )
    clients.s3().meta.events.unregister("before-send", delay)
    ratio = in_turn / together
    measured = f"{ms(together)}; one after another {ms(in_turn)}"
    return Row(
        "batch of 10, 100 ms a request", measured, f"{ratio:.1f}x as fast", "5 or more", ratio >= 5
    )


def _archive(stack: Stack, snakes: list[bytes]) -> Row:
    archive = generators.zip_of({f"{number}.in": data for number, data in enumerate(snakes)})
    events = [_upload(stack, [archive]) for _ in range(3)]
    ours, bare = fastest(
        lambda: handler(events.pop(), None),
        lambda: all(solver.solve(data) for data in snakes),
        rounds=3,
    )
    measured = f"{ms(ours)}; bare loop {ms(bare)}"
    return Row(
        "10,000 snakes in one zip",
        measured,
        f"{ours / bare:.2f}x time",
        "1.5 or less",
        ours / bare <= 1.5,
    )


def _largest(stack: Stack, snakes: list[bytes]) -> Iterator[Row]:
    function = local_resources()[LOCAL_FUNCTION]
    timeout, memory = function["Timeout"], function["MemorySize"]

    def row(what: str, contents: list[bytes], outcome: str) -> Row:
        run = _in_own_process(stack, contents)
        assert run.output.count(f"'outcome': '{outcome}'") == len(contents), run.output
        shares = f"{run.seconds / timeout:.0%} of timeout, {run.megabytes / memory:.0%} of memory"
        reached = run.seconds < timeout / 2 and run.megabytes < 600
        return Row(
            what, f"{ms(run.seconds)}, {run.megabytes:.0f} MB", shares, "half, 600 MB", reached
        )

    worst = worst_shapes.all_shapes()[worst_shapes.WORST]
    peak = _in_own_process(stack, [worst]).megabytes
    yield Row("worst shape, in the function", f"{peak:.0f} MB", "", "under 160 MB", peak < 160)
    yield row("batch of 10, worst shape", [worst] * 10, "solved")

    # Random bytes, which do not shrink, bring it near the packed limit as well.
    filler = random.Random(0).randbytes(20 << 20)
    count = (limits.MAX_UNPACKED_BYTES - len(filler)) // max(map(len, snakes))
    files = {f"{number}.in": snakes[number % len(snakes)] for number in range(count)}
    files |= {f"{number}.ans": b"1" for number in range(limits.MAX_ENTRIES - count - 1)}
    largest = generators.zip_of(files | {"filler.bin": filler})
    yield row("largest archive of real puzzles", [largest], "archive")
    yield row("batch of 10 of those", [largest] * 10, "archive")

    for what, archive, outcome in (
        ("25,000 names of 1,000 emoji", worst_shapes.long_names(1015), "rejected"),
        ("names and notes at their limit", worst_shapes.long_names(160), "rejected"),
        ("7,000 pax headers of 16 KB", worst_shapes.pax_headers(7000), "archive"),
    ):
        yield row(what, [archive], outcome)
    yield row("batch of 2 of the wordiest archive", [worst_shapes.wordy_members()] * 2, "archive")

    all_worst = generators.zip_of(dict.fromkeys(map(str, range(128)), worst))
    yield row("128 MiB archive, worst shape", [all_worst], "archive")


def _in_own_process(stack: Stack, contents: list[bytes]) -> Process:
    return process(sys.executable, "-c", _INVOKE, json.dumps(_upload(stack, contents)))
