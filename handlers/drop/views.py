"""A result as the page shows it. All of it is text, and the picture is shown as an image."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from solver import PuzzleError
from solver.judging import roles
from solver.judging.roles import Role
from solver.model import NotOffered
from solver.pictures import svg
from solver.puzzles import practice
from solver.reading.excerpt import excerpt
from solver.results import Archive, Rejected, Result, is_failure
from solver.results.rows import Row, row_of
from solver.results.wording import clipped

_MOST_ROWS = 100


def of_result(result: Result, data: bytes | None) -> dict[str, Any]:
    view = _shown(row_of(result)) | {"notes": result.notes}
    name = result.source.name.rpartition("/")[2]
    if isinstance(result, Rejected) and roles.role(name) in (Role.ANSWER, Role.PUZZLE_OR_ANSWER):
        view["notes"] = [*result.notes, "To check an answer here, zip it together with its puzzle."]
    if data and isinstance(result, Rejected) and result.error.line:
        view["excerpt"] = asdict(excerpt(data, result.error.line, result.error.column))
    with suppress(PuzzleError, NotOffered):
        if data:
            drawing, _ = practice.draw(data)
            view["picture"] = {"svg": svg.render(drawing), "text": ". ".join(drawing.caption)}
    return view


def of_archive(archive: Archive, summary: dict[str, int]) -> dict[str, Any]:
    first = archive.report.abridged(_MOST_ROWS)
    return {
        "status": archive.status,
        "summary": summary,
        "count": summary["solved"] + summary["rejected"],
        "rows": [_shown(row_of(result)) for result in first.results],
        "skipped": [f"{clipped(entry.name)}: {clipped(entry.reason)}" for entry in first.skipped],
    }


def _shown(row: Row) -> dict[str, Any]:
    text = row.explanation if is_failure(row.result) else " ".join(row.parts)
    return {
        "status": row.grade,
        "name": clipped(row.result.source.name),
        "text": clipped(text, 600),
        "puzzle": row.puzzle.replace("_", " "),
        "parts": row.parts or None,
    }
