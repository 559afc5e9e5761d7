import hashlib
import json

import solver
from solver.files import limits
from solver.judging import uploads
from solver.results import Source
from tests.support.files import class_export
from tests.support.files.hard_uploads import ANSWERS, LAYOUTS, TYPOS, UPLOADS
from tests.support.files.packers import Link, as_tar, as_zip
from tests.support.samples import CASES, EXAMPLES, EXPECTED, SNAKE, SUSHI

# If a result changes, raise solver.__version__, and only then put the new digest here.
PINNED = ("0.5.0", "8a78179d828db8f0")


def uploads_of_every_kind():
    paths = sorted(EXAMPLES.glob("*.in")) + [CASES / name for name in sorted(EXPECTED)]
    yield from (path.read_bytes() for path in paths)
    # Only Python 3.12 and later read the Unicode path field.
    yield from (data for name, (data, _) in (UPLOADS | TYPOS).items() if name != "unicode-path.zip")
    yield as_zip(class_export.export(with_inputs=True)[0])
    for layout in LAYOUTS:
        yield as_zip(dict(zip(layout.format(1, 1).split(), (SUSHI, b"sushi"), strict=True)))
    for text, _ in ANSWERS:
        yield as_zip({"a.in": SNAKE, "a.ans": text.encode()})
    odd = {"1.in": SUSHI, "1.out": b"", "1.sol": b"", "2.in": Link("1.in"), "2.ans": b"\0"}
    yield as_tar(odd | {".a.in": b"", "3.in": Link("/"), "3.ans": b"", "n" * 2000: SUSHI})


def without_an_archives_hash(fields):
    """The bytes of a zip depend on the zlib that packed it."""
    return {name: value for name, value in fields.items() if name not in ("sha256", "size")}


def test_the_version_rises_when_a_result_or_a_limit_changes():
    bodies = (
        uploads.encode_result(uploads.judge_upload(Source("a"), d), "").body
        for d in uploads_of_every_kind()
    )
    results = [json.loads(body, object_hook=without_an_archives_hash) for body in bodies]
    bounds = {name: value for name, value in vars(limits).items() if name.startswith("MAX_")}
    digest = hashlib.sha256(json.dumps([results, bounds]).encode()).hexdigest()
    assert (solver.__version__, digest[:16]) == PINNED
