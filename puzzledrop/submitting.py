"""`submit`: uploads the inputs, and waits for their results."""

import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from handlers import judging
from handlers.collection import Case
from handlers.documents import Document, Skipped
from handlers.keys import result_key
from puzzledrop import buckets, packing, solving
from puzzledrop.inputs import Folder, Input, NamedFile
from puzzledrop.output.progress import progress
from puzzledrop.results import Results
from puzzledrop.stack import THREADS, Stack


@dataclass
class _Parcel:
    """One upload: a named file, or a zip of some of a folder's cases."""

    origin: Input
    key: str
    cases: list[Case] = field(default_factory=list)
    awaited: bool = False
    version_id: str | None = None
    document: Document | None = None


def submit(inputs: list[Input], stack: Stack, timeout: float, results: Results) -> None:
    # A new prefix holds no older result, and the numbers keep files of the same name apart.
    prefix = f"submissions/{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{uuid.uuid4().hex[:8]}/"
    plans = [_plan(item, f"{prefix}{number}/") for number, item in enumerate(inputs, 1)]
    parcels = [parcel for planned, _ in plans for parcel in planned]

    with ThreadPoolExecutor(THREADS) as pool:
        with progress("Uploading", len(parcels)) as advance:
            for _ in pool.map(lambda parcel: _upload(parcel, stack, results), parcels):
                advance(1)
        with progress("Solving", sum(parcel.awaited for parcel in parcels)) as advance:
            _wait(parcels, stack, prefix, time.monotonic() + timeout, pool, advance)

    for item, (planned, oversize) in zip(inputs, plans, strict=True):
        if isinstance(item, Folder):
            _collect_folder(item, planned, oversize, results)
        elif document := planned[0].document:
            solving.add_file(results, item, document)
    results.missing += [
        f"{_describe(parcel)}: none after {timeout:g} s. It may yet come, "
        f"as s3://{stack.results_bucket}/{result_key(parcel.key)}"
        for parcel in parcels
        if parcel.awaited
    ]


def _plan(item: Input, prefix: str) -> tuple[list[_Parcel], list[Case]]:
    if isinstance(item, NamedFile):
        return [_Parcel(item, prefix + ("stdin" if item.path == "-" else Path(item.name).name))], []
    groups, oversize = packing.split(item.cases)
    numbered = enumerate(groups, 1)
    return [_Parcel(item, f"{prefix}part-{n}.zip", cases) for n, cases in numbered], oversize


def _upload(parcel: _Parcel, stack: Stack, results: Results) -> None:
    if isinstance(parcel.origin, Folder):
        data = packing.pack(parcel.cases, results.missing)
    else:
        try:
            source, data = parcel.origin.read()
        except OSError as error:
            results.missing.append(f"{parcel.origin.name}: {error.strerror}")
            return
        # The function would only say the same, after a long upload.
        parcel.document = judging.refuse_by_size(source, data)
        if parcel.document:
            return
    reply = stack.s3.put_object(Bucket=stack.puzzle_bucket, Key=parcel.key, Body=data)
    parcel.version_id, parcel.awaited = reply.get("VersionId"), True


def _wait(
    parcels: list[_Parcel],
    stack: Stack,
    prefix: str,
    deadline: float,
    pool: ThreadPoolExecutor,
    advance: Callable[[int], None],
) -> None:
    pause = 0.02
    while awaited := {result_key(parcel.key): parcel for parcel in parcels if parcel.awaited}:
        # One listing covers a thousand results.
        ready = [
            key for key in buckets.sizes(stack, stack.results_bucket, prefix) if key in awaited
        ]
        fetched = pool.map(lambda key: buckets.result(stack, key), ready)
        for key, document in zip(ready, fetched, strict=True):
            parcel = awaited[key]
            if document and document["source"]["version_id"] == parcel.version_id:
                parcel.document, parcel.awaited = document, False
                advance(1)
        if time.monotonic() >= deadline:
            return
        if any(parcel.awaited for parcel in parcels):
            time.sleep(max(0, min(pause, deadline - time.monotonic())))
            pause = min(pause * 1.5, 2)


def _collect_folder(
    folder: Folder, parcels: list[_Parcel], oversize: list[Case], results: Results
) -> None:
    skipped: list[Skipped] = []
    found = solving.judge_cases(folder, oversize, skipped, results)
    for parcel in parcels:
        if parcel.document and parcel.document["status"] == "archive":
            found += parcel.document["members"]
            skipped += [Skipped(**entry) for entry in parcel.document["skipped"]]
        elif parcel.document:
            results.missing.append(f"{_describe(parcel)}: {parcel.document['error']['message']}")
    solving.add_folder(results, folder, found, skipped)


def _describe(parcel: _Parcel) -> str:
    if isinstance(parcel.origin, NamedFile):
        return parcel.origin.name
    first, last = (parcel.origin.full_name(parcel.cases[end].puzzle.name) for end in (0, -1))
    return first if first == last else f"{len(parcel.cases):,} puzzles, {first} to {last}"
