"""`make fuzz`: coverage-guided fuzzing of all that reads a user's bytes.

Any exception is a finding, and so is an error that points outside the file.
"""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["solver", "zipfile", "tarfile"]):
    from solver.files import File, in_memory
    from solver.judging import uploads
    from solver.judging.single_puzzle import solve_bytes
    from solver.judging.verdicts import compare_answers
    from solver.reading import decode_text
    from solver.results import Rejected, Source

from tests.support.files.packers import PACKERS, Link
from tests.support.samples import CASES, EXPECTED, SNAKE, SUSHI, write


def check(data):
    source = Source("fuzz")
    forced = [solve_bytes(source, data, kind) for kind in ("treasure_map", "pet_snake")]
    for result in (uploads.judge_upload(source, data), *forced):
        if isinstance(result, Rejected) and result.error.line:
            line = decode_text(data).split("\n")[result.error.line - 1]
            assert (result.error.column or 1) <= len(line)
    check_as_answer(data)


def check_as_answer(data):
    """A verdict needs values to rest on, and every other outcome needs a reason."""
    for puzzle in (SUSHI, SNAKE):
        solved = solve_bytes(Source("fuzz"), puzzle)
        file = File("fuzz.ans", len(data), partial(in_memory, data))
        (result,) = compare_answers(solved, [file]).results
        assert (result.verdict == "unchecked") == bool(result.reason)
        assert result.verdict != "correct" or any(result.expected)
        assert len(result.expected) <= len(solved.parts)


if __name__ == "__main__":
    members = {"a.in": SUSHI, "a.ans": b"sushi", "b/é": SNAKE, "c.in": Link("a.in")}
    seeds = {name: (CASES / name).read_bytes() for name in EXPECTED}
    seeds |= {name: pack(members) for name, pack in PACKERS.items()}
    hard = json.loads((CASES / "answers.json").read_bytes())
    texts = [text for groups in hard.values() for group in groups.values() for text in group]
    seeds |= {f"{number}.ans": text.encode() for number, text in enumerate(texts)}
    with tempfile.TemporaryDirectory() as corpus:
        write(Path(corpus), seeds)
        atheris.Setup([*sys.argv, corpus], check)
        atheris.Fuzz()
