"""Results and drawings as the page shows them."""

from typing import Any

from puzzledrop.practice import drawings, svg
from puzzledrop.practice.excerpt import excerpt
from puzzledrop.report.rows import row_of
from puzzledrop.text import clipped
from solver import PuzzleError
from solver.model import NotOffered
from solver.pictures import Picture
from solver.results import Archive, Result, Solved, is_failure
from solver.results.documents import Preview

_MOST_ROWS = 100


def of_preview(preview: Preview) -> dict[str, Any]:
    if not isinstance(preview.document, Archive):
        return _shown(preview.document)
    first = preview.document.report.abridged(_MOST_ROWS)
    return {
        "status": preview.document.status,
        "summary": preview.summary.by_name(),
        "count": preview.summary.puzzles,
        "rows": list(map(_shown, first.results)),
        "skipped": [f"{clipped(entry.name)}: {clipped(entry.reason)}" for entry in first.skipped],
    }


def of_puzzle(data: bytes) -> dict[str, Any]:
    """Its replay or picture, and the place of its mistake."""
    view: dict[str, Any] = {}
    try:
        drawing = drawings.replay(data)
        view["drawing"] = svg.for_player(drawing)
        if isinstance(drawing, Picture) and drawing.error:
            raise drawing.error
    except PuzzleError as error:
        view["excerpt"] = error.line and vars(excerpt(data, error.line, error.column))
    except NotOffered:
        pass
    return view


def _shown(result: Result) -> dict[str, Any]:
    row = row_of(result)
    return {
        "status": row.grade,
        "name": result.source.name,
        "text": clipped(row.explanation if is_failure(result) else " ".join(row.parts), 600),
        "puzzle": row.puzzle.replace("_", " "),
        "parts": row.parts or None,
        "said": result.expected if isinstance(result, Solved) else None,
        "wrong": result.wrong_parts if isinstance(result, Solved) else (),
        "notes": result.notes,
    }
