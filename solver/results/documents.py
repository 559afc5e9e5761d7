"""Results as JSON, both ways, as `docs/result.schema.json` describes them."""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from solver.puzzles import AnswerForm
from solver.results.model import Archive, Document, Rejected, Report, Result, Solved, Source
from solver.results.summary import Summary

if TYPE_CHECKING:
    from cattrs import Converter

SCHEMA_VERSION = 1
ENOUGH_FOR_A_PREVIEW = 256 << 10
_PREVIEWED = 100
_KINDS = {"solved": Solved, "rejected": Rejected, "archive": Archive}
_OPTIONAL = ("etag", "uploaded_at")


class Preview(NamedTuple):
    document: Document  # of a large archive, with only its first entries
    summary: Summary  # of all of it


def as_line(result: Result) -> str:
    return json.dumps(_fields(result))


def encode(document: Document, write_id: str) -> Iterator[bytes]:
    """Yields the stored form in pieces. The id makes it differ from that of any other write."""
    fields = _fields(document) | {"write_id": write_id}
    if isinstance(document, Archive):
        yield from _encode_archive(fields, document.report)
    else:
        yield json.dumps(fields, indent=2).encode() + b"\n"  # people read these


def decode(body: bytes) -> Document | None:
    """Gives None for anything that is no result document. Unknown fields are ignored."""
    try:
        return _as_document(json.loads(body))
    except Exception:  # for a wrong value, some releases of cattrs raise Exception itself
        return None


def preview(start: bytes) -> Preview | None:
    """Reads what it can from the first `ENOUGH_FOR_A_PREVIEW` bytes of a stored document."""
    if document := decode(start):
        return Preview(document, Report.of(document).summary())
    try:
        return _preview_of_large_archive(start)
    except Exception:  # as in `decode`
        return None


def _preview_of_large_archive(start: bytes) -> Preview:
    head, _, _ = start.partition(b', "members": [')
    fields = json.loads(head + b"}")
    fields["members"] = fields.get("first_members", [])
    fields["skipped"] = fields.get("first_skipped", [])
    return Preview(_as_document(fields), Summary.of_stored(fields["summary"]))


def _encode_archive(fields: dict[str, Any], report: Report) -> Iterator[bytes]:
    """Goes entry by entry, so that an archive's JSON is never in memory as objects as well."""
    if report.entries > _PREVIEWED:
        first = report.abridged(_PREVIEWED)
        fields["first_members"] = _as_many_as_fit(map(_fields, first.results))
        fields["first_skipped"] = _as_many_as_fit(map(vars, first.skipped))
    yield json.dumps(fields).encode().removesuffix(b"}")
    yield from _encode_list("members", map(_fields, report.results))
    yield from _encode_list("skipped", map(vars, report.skipped))
    yield b"}\n"


def _encode_list(name: str, entries: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    yield f', "{name}": ['.encode()
    separator = b""
    for entry in entries:
        yield separator + json.dumps(entry).encode()
        separator = b", "
    yield b"]"


def _as_many_as_fit(entries: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """Takes the first entries, up to a third of what a preview reads."""
    taken = []
    size = 0
    for entry in entries:
        size += len(json.dumps(entry))
        if size >= ENOUGH_FOR_A_PREVIEW // 3:
            break
        taken.append(entry)
    return taken


def _fields(document: Document) -> dict[str, Any]:
    own = _own_fields(document)
    return {
        "schema_version": SCHEMA_VERSION,
        "status": document.status,
        **{name: value for name, value in own.items() if value is not None},
        "source": _source_fields(document.source),
        "solver_version": document.solver_version,
    }


def _own_fields(document: Document) -> dict[str, Any]:
    """Gives the fields that depend on the status. One that is None is left out of the JSON."""
    if isinstance(document, Archive):
        return {"summary": document.summary, "notes": ()}
    if isinstance(document, Rejected):
        return {
            "error": vars(document.error),
            "notes": document.notes,
            "unpaired": document.unpaired or None,
            "hand_in": document.hand_in,
        }
    return {
        "puzzle": document.puzzle,
        "answer": document.answer,
        "details": document.details,
        "answer_form": _form_fields(document.answer_form) if document.answer_form else None,
        "notes": document.notes,
        "expected": document.expected,
        "verdict": document.verdict,
        "reason": document.reason,
        "wrong_parts": document.wrong_parts or None,
        "missing_parts": document.missing_parts or None,
        "answer_files": [vars(file) for file in document.answer_files] or None,
        "unpaired": document.unpaired or None,
        "hand_in": document.hand_in,
    }


def _form_fields(form: AnswerForm) -> dict[str, Any]:
    return {
        name: value
        for name, value in vars(form).items()
        if value is not None and value is not False
    }


def _source_fields(source: Source) -> dict[str, Any]:
    fields = dict(vars(source))
    for name in _OPTIONAL:
        if not fields[name]:
            del fields[name]
    return fields


@cache
def converter() -> "Converter":
    """Gives what turns JSON's values into frozen types, and refuses one of the wrong type."""
    import cattrs  # slow to import, and the solver's function reads no document

    made = cattrs.Converter(detailed_validation=False)
    for kind in (str, int, bool):
        made.register_structure_hook(kind, _exactly)
    made.register_structure_hook(Result, _by_status)
    return made


def _exactly(value: object, kind: type) -> object:
    """By itself, cattrs would convert a value of the wrong type, such as 7 to "7"."""
    if not isinstance(value, kind):
        raise TypeError(value)
    return value


def _by_status(fields: dict[str, Any], allowed: Any) -> Any:
    if fields["schema_version"] != SCHEMA_VERSION:
        raise ValueError(fields["schema_version"])
    document: object = converter().structure(fields, _KINDS[fields["status"]])
    return _exactly(document, allowed)


def _as_document(fields: dict[str, Any]) -> Document:
    document: Document = _by_status(fields, Document)
    return document
