"""Results as JSON, both ways, as `docs/result.schema.json` describes them."""

import json
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import accumulate
from typing import Any, NamedTuple

from solver.results import (
    Archive,
    Document,
    Rejected,
    Report,
    Result,
    Solved,
)
from solver.results.summary import Summary

SCHEMA_VERSION = 1
ENOUGH_FOR_A_PREVIEW = 256 << 10
_PREVIEWED = 100
_OPTIONAL = ("etag", "uploaded_at")


class Preview(NamedTuple):
    document: Document  # of a large archive, with only its first entries
    summary: Summary  # of all of it


def as_line(result: Result) -> str:
    return json.dumps(_fields(result))


def encode(document: Document, write_id: str) -> Iterator[bytes]:
    """The stored form, in pieces. The id makes its bytes differ from those of any other write."""
    fields = _fields(document) | {"write_id": write_id}
    if not isinstance(document, Archive):
        yield json.dumps(fields, indent=2).encode() + b"\n"  # people read these
        return
    report = document.report
    if report.entries > _PREVIEWED:
        first = report.abridged(_PREVIEWED)
        fields["first_members"] = _while_small(map(_fields, first.results))
        fields["first_skipped"] = _while_small(map(vars, first.skipped))
    # Entry by entry, so that an archive's JSON is never in memory as objects as well.
    yield json.dumps(fields).encode()[:-1]
    lists = {"members": map(_fields, report.results), "skipped": map(vars, report.skipped)}
    for name, entries in lists.items():
        yield f', "{name}": ['.encode()
        for index, entry in enumerate(entries):
            yield (b", " if index else b"") + json.dumps(entry).encode()
        yield b"]"
    yield b"}\n"


def decode(body: bytes) -> Document | None:
    """None for anything that is no result document. Unknown fields are ignored."""
    try:
        return _reader()(json.loads(body))
    except Exception:  # for a wrong value, some releases of cattrs raise Exception itself
        return None


def preview(start: bytes) -> Preview | None:
    """From the first `ENOUGH_FOR_A_PREVIEW` bytes of a stored document."""
    if document := decode(start):
        return Preview(document, Report.of(document).summary())
    try:
        head = json.loads(start.partition(b', "members": [')[0] + b"}")
        first = {name: head.get(f"first_{name}", []) for name in ("members", "skipped")}
        return Preview(_reader()(head | first), Summary.of_stored(head["summary"]))
    except Exception:  # as in `decode`
        return None


def _while_small(entries: Iterator[dict[str, Any]]) -> list[dict[str, Any]]:
    listed = list(entries)
    sizes = accumulate(len(json.dumps(entry)) for entry in listed)
    return listed[: sum(size < ENOUGH_FOR_A_PREVIEW // 3 for size in sizes)]


def _fields(document: Document) -> dict[str, Any]:
    own: dict[str, Any]
    if isinstance(document, Archive):
        own = {"summary": document.summary, "notes": ()}
    elif isinstance(document, Solved):
        own = {
            "puzzle": document.puzzle,
            "answer": document.answer,
            "details": document.details,
            "notes": document.notes,
            "expected": document.expected,
            "verdict": document.verdict,
            "wrong_parts": document.wrong_parts or None,
            "answer_files": list(map(vars, document.answer_files)) or None,
            "hand_in": document.hand_in,
        }
    else:
        own = {"error": vars(document.error), "notes": document.notes, "hand_in": document.hand_in}
    source = vars(document.source)
    return {
        "schema_version": SCHEMA_VERSION,
        "status": document.status,
        **{name: value for name, value in own.items() if value is not None},
        "source": {name: value for name, value in source.items() if value or name not in _OPTIONAL},
        "solver_version": document.solver_version,
    }


@cache
def _reader() -> Callable[[Any], Document]:
    import cattrs  # slow to import, and the solver's function reads no document

    converter = cattrs.Converter(detailed_validation=False)
    kinds = {"solved": Solved, "rejected": Rejected, "archive": Archive}

    def exactly(value: object, kind: type) -> object:
        if not isinstance(value, kind):
            raise TypeError(value)
        return value

    def by_status(fields: dict[str, Any], allowed: Any) -> Any:
        if fields["schema_version"] != SCHEMA_VERSION:
            raise ValueError(fields["schema_version"])
        return exactly(converter.structure(fields, kinds[fields["status"]]), allowed)

    converter.register_structure_hook_func(lambda kind: kind in (str, int, bool), exactly)
    converter.register_structure_hook(Result, by_status)
    return partial(by_status, allowed=Document)
