"""Builds result documents, as `docs/result.schema.json` describes them."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import solver
from solver import registry

Document = dict[str, Any]

SCHEMA_VERSION = 1


@dataclass(frozen=True)
class Source:
    name: str
    archive: str | None = None
    bucket: str | None = None
    key: str | None = None
    version_id: str | None = None
    size: int | None = None
    sha256: str | None = None


@dataclass(frozen=True, order=True)
class Skipped:
    name: str
    reason: str


def solved(source: Source, solution: solver.Solution) -> Document:
    return _document("solved", source, vars(solution))


def rejected(source: Source, error: solver.PuzzleError) -> Document:
    place = {"line": error.line, "column": error.column}
    fields = {"code": error.code, "message": error.message, **place}
    return _document("rejected", source, {"error": fields, "notes": []})


def archive(source: Source, members: list[Document], skipped: list[Skipped]) -> Document:
    fields = {
        "summary": summary(members, skipped),
        "members": members,
        "skipped": [vars(entry) for entry in sorted(skipped)],
        "notes": [],
    }
    return _document("archive", source, fields)


def summary(documents: list[Document], skipped: list[Skipped]) -> dict[str, int]:
    counts = Counter(document["status"] for document in documents)
    counts.update(document.get("verdict") for document in documents)
    counts["skipped"] = len(skipped)
    return {name: counts[name] for name in ("solved", "rejected", "correct", "wrong", "skipped")}


def parts(document: Document) -> list[str]:
    """A solved puzzle's answers, in the order that an answer file lists them."""
    known = (kind.parts for kind in registry.PUZZLES if kind.name == document["puzzle"])
    answers = [str(document["details"][part]) for part in next(known, ())]
    return answers or document["answer"].split()


def add_verdict(document: Document, expected: list[str]) -> None:
    actual = [part.casefold() for part in parts(document)[: len(expected)]]
    correct = bool(expected) and actual == [word.casefold() for word in expected]
    document["expected"] = expected
    document["verdict"] = "correct" if correct else "wrong"


def _document(status: str, source: Source, fields: dict[str, Any]) -> Document:
    return {
        "schema_version": SCHEMA_VERSION,
        "status": status,
        **fields,
        "source": dict(vars(source)),
        "solver_version": solver.__version__,
    }
