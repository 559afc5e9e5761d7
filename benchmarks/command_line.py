"""`puzzledrop solve` as a whole process: its start-up, its worst inputs and its refusals."""

import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measuring import ROOT, Row, fastest, ms, process
from tests.support.files import worst_shapes

_SOLVE = (Path(sys.executable).with_name("puzzledrop"), "solve")


def rows() -> Iterator[Row]:
    commands = (
        [*_SOLVE, ROOT / "examples/snake-full-size.in"],
        [sys.executable, "-c", "pass"],
        [sys.executable, "-c", "import click"],
    )
    ours, bare, click = fastest(*(partial(subprocess.check_output, c) for c in commands), rounds=40)
    measured = f"{ms(ours)}; python alone {ms(bare)}, with click {ms(click)}"
    yield Row("`solve` on one file", measured, f"{ours / bare:.1f}x time")

    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "input")
        yield from _worst(file)

        with file.open("wb") as sparse:
            sparse.truncate(8 << 30)
        yield _refusal("an 8 GiB file", file)
        with (
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            archive.open("zeros.in", "w") as member,
        ):
            for _ in range(1024):
                member.write(bytes(1 << 20))
        yield _refusal("a zip that swells to 1 GiB", file)


def _worst(file: Path) -> Iterator[Row]:
    runs = {}
    for name, data in worst_shapes.all_shapes().items():
        file.write_bytes(data)
        runs[name] = process(*_SOLVE, file)
        assert "too_large" not in runs[name].output
        assert "Traceback" not in runs[name].output
    name = max(runs, key=lambda name: runs[name].megabytes)
    peak = runs[name].megabytes
    yield Row("hungriest 1 MiB puzzle", f"{peak:.0f} MB: {name}", "", "under 160 MB", peak < 160)
    name = max(runs, key=lambda name: runs[name].seconds)
    yield Row("slowest 1 MiB puzzle", f"{ms(runs[name].seconds)}: {name}")


def _refusal(what: str, file: Path) -> Row:
    run = process(*_SOLVE, file)
    reached = "too_large" in run.output and run.seconds < 2 and run.megabytes < 300
    measured = f"{ms(run.seconds)}, {run.megabytes:.0f} MB"
    return Row(f"refusing {what}", measured, "", "2 s, 300 MB", reached)
