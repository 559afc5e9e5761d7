"""From a new interpreter to the first S3 request, for the bundle that `sam build` makes."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measuring import ROOT, Row, fastest, ms
from infra import build_bundle
from puzzledrop.local.function import dummy_environment

_BASELINE = "import boto3, os; boto3.client('s3'); os._exit(0)"
_HANDLER = f"""
import json, os, socket
socket.getaddrinfo = lambda *_: os._exit(0)  # the first request is built and signed
from handlers.app import handler
handler(json.loads({(ROOT / "infra/events/s3.json").read_text()!r}), None)
os._exit(1)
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
        kinds = ("with bytecode", "without bytecode")
        for kind, bundle, seconds in zip(kinds, (compiled, plain), times, strict=True):
            ratio = seconds / baseline
            measured = f"{ms(seconds)}; boto3 and a client {ms(baseline)}"
            yield Row(
                f"cold start, {kind}", measured, f"{ratio:.2f}x time", "1.15 or less", ratio <= 1.15
            )
            size = sum(path.stat().st_size for path in bundle.rglob("*") if path.is_file())
            zipped = Path(shutil.make_archive(str(bundle), "zip", bundle)).stat().st_size
            yield Row(f"bundle, {kind}", f"{size / 1e6:.1f} MB; zipped {zipped / 1e6:.1f} MB")


def _start(program: str, packages: Path) -> None:
    environment = dummy_environment() | {
        "PYTHONPATH": os.fspath(packages),
        "RESULTS_BUCKET": "results",
        "AWS_ENDPOINT_URL_S3": "http://127.0.0.1:9",
    }
    # As on Lambda, no bytecode is written.
    subprocess.run([sys.executable, "-BSP", "-c", program], env=environment, check=True)
