"""`make fuzz`: coverage-guided fuzzing of all that reads a user's bytes.

Any exception is a finding, and so is an error that points outside the file.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["solver", "handlers", "zipfile", "tarfile"]):
    import handlers.archives.tars
    import handlers.archives.zips  # noqa: F401
    from handlers.documents import Source
    from handlers.judging import judge_file
    from solver.reading.decoding import decode

from tests.support.packers import PACKERS, Link
from tests.support.samples import CASES, EXPECTED, SNAKE, SUSHI, write


def check(data):
    for puzzle in (None, "treasure_map", "pet_snake"):
        error = judge_file(Source("fuzz"), data, puzzle=puzzle).get("error")
        if error and error["line"]:
            line = decode(data, []).split("\n")[error["line"] - 1]
            assert (error["column"] or 1) <= len(line)


if __name__ == "__main__":
    members = {"a.in": SUSHI, "a.ans": b"sushi", "b/é": SNAKE, "c.in": Link("a.in")}
    seeds = {name: (CASES / name).read_bytes() for name in EXPECTED}
    seeds |= {name: pack(members) for name, pack in PACKERS.items()}
    with tempfile.TemporaryDirectory() as corpus:
        write(Path(corpus), seeds)
        atheris.Setup([*sys.argv, corpus], check)
        atheris.Fuzz()
