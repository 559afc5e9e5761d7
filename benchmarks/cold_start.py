"""From a new interpreter to the first S3 request, for the bundle that `sam build` makes."""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.measuring import ROOT, Row, fastest, ms
from infra import build_bundle
from puzzledrop.local import dummy_environment
from tests.support.puzzles import generators
from tests.support.stack import https

_LAST_RELEASE = "6e29179"
_BASELINE = "import boto3, os; boto3.client('s3'); os._exit(0)"
_HANDLER = f"""
import json, os, socket
socket.getaddrinfo = lambda *_: os._exit(0)  # the first request is built and signed
from handlers.app import handler
handler(json.loads({(ROOT / "infra/events/s3.json").read_text()!r}), None)
os._exit(1)
"""
_BUILD = """
import pathlib, sys
from infra.build_bundle import build
build(pathlib.Path(sys.argv[1]))
"""

_PLAIN_BATCH = """
import json, sys, boto3
from concurrent.futures import ThreadPoolExecutor
from baselines import snake
s3 = boto3.client("s3")
def answer(record):
    key = record["s3"]["object"]["key"]
    data = s3.get_object(Bucket="puzzles", Key=key)["Body"].read()
    s3.put_object(Bucket="results", Key=key + ".json", Body=json.dumps(snake(data)))
list(ThreadPoolExecutor(10).map(answer, json.loads(sys.argv[1])["Records"]))
import os; os._exit(0)
"""
_OUR_BATCH = """
import json, os, sys
from handlers.app import handler
reply = handler(json.loads(sys.argv[1]), None)
os._exit([result["outcome"] for result in reply["results"]] != ["solved"] * 10)
"""


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        plain, compiled = Path(scratch, "plain"), Path(scratch, "compiled")
        build_bundle.build(plain)
        shutil.copytree(plain, compiled)
        build_bundle.precompile(compiled, sys.executable)

        baseline, *times = fastest(
            partial(_start, _BASELINE, Path(sysconfig.get_path("purelib"))),
            partial(_start, _HANDLER, compiled),
            partial(_start, _HANDLER, plain),
            rounds=20,
        )
        yield _first_batch(compiled, Path(scratch))
        yield _against_commit(_LAST_RELEASE, compiled, Path(scratch))
        kinds = ("with bytecode", "without bytecode")
        for kind, bundle, seconds in zip(kinds, (compiled, plain), times, strict=True):
            ratio = seconds / baseline
            measured = f"{ms(seconds)}; boto3 and a client {ms(baseline)}"
            row = Row(f"cold start, {kind}", measured, f"{ratio:.2f}x time")
            is_usual = bundle == compiled
            yield replace(row, goal="1.15 or less", reached=ratio <= 1.15) if is_usual else row
            size = sum(path.stat().st_size for path in bundle.rglob("*") if path.is_file())
            zipped = Path(shutil.make_archive(str(bundle), "zip", bundle)).stat().st_size
            yield Row(f"bundle, {kind}", f"{size / 1e6:.1f} MB; zipped {zipped / 1e6:.1f} MB")


def _against_commit(commit: str, bundle: Path, scratch: Path) -> Row:
    """Compares with the bundle that this commit's own code and pins make."""
    checkout = scratch / commit
    checkout.mkdir()
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=checkout, check=True)
    theirs = checkout / "bundle"
    subprocess.run([sys.executable, "-E", "-c", _BUILD, theirs], cwd=checkout, check=True)
    build_bundle.precompile(theirs, sys.executable)

    # On a busy machine, best times differ by more than the goal allows. Neighbouring turns do not.
    turns = [
        (_processor_time(_HANDLER, bundle), _processor_time(_HANDLER, theirs)) for _ in range(60)
    ]
    ratio = statistics.median(now / then for now, then in turns)
    now, then = map(statistics.median, zip(*turns, strict=True))
    measured = f"{ms(now)} of CPU; {commit} {ms(then)}"
    what = "cold start, against the last release"
    return Row(what, measured, f"{ratio:.2f}x CPU", "1.03 or less", ratio <= 1.03)


def _first_batch(bundle: Path, scratch: Path) -> Row:
    subjects = [{"bucket": {"name": "puzzles"}, "object": {"key": str(n)}} for n in range(10)]
    event = json.dumps({"Records": [{"eventName": "ObjectCreated:Put", "s3": s} for s in subjects]})
    plain_packages = os.pathsep.join([sysconfig.get_path("purelib"), str(ROOT / "benchmarks")])

    with https.s3_stand_in(scratch, generators.snake(1), delay=0.02) as server:
        settings = {"AWS_ENDPOINT_URL_S3": server.url, "AWS_CA_BUNDLE": str(server.ca_bundle)}

        turns = []
        for _ in range(10):
            ours = _processor_time(_OUR_BATCH, bundle, event, **settings)
            plain = _processor_time(_PLAIN_BATCH, plain_packages, event, **settings)
            turns.append((ours, plain))
    ours, plain = map(min, zip(*turns, strict=True))
    measured, ratio = f"{ms(ours)} of CPU; plain threaded boto3 {ms(plain)}", ours / plain
    what = "cold, through 10 uploads over HTTPS"
    return Row(what, measured, f"{ratio:.2f}x CPU", "0.8 or less", ratio <= 0.8)


def _processor_time(program: str, packages: Path | str, *arguments: str, **settings: str) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    _start(program, packages, *arguments, **settings)
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def _start(program: str, packages: Path | str, *arguments: str, **settings: str) -> None:
    environment = dummy_environment() | {
        "PYTHONPATH": os.fspath(packages),
        "RESULTS_BUCKET": "results",
        "AWS_ENDPOINT_URL_S3": "http://127.0.0.1:9",
        "BOTO_DISABLE_CRT": "true",  # a Lambda has none, and it would slow the baseline
    }
    # As on Lambda, no bytecode is written.
    command = [sys.executable, "-BSP", "-c", program, *arguments]
    subprocess.run(command, env=environment | settings, stdout=subprocess.DEVNULL, check=True)
