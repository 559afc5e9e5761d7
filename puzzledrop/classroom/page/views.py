"""Results and drawings as the page shows them.

Every verdict, state and count that a card shows is in its view. `static/views.js` only draws them.
"""

from dataclasses import asdict

from puzzledrop.classroom.page.web import Fields
from puzzledrop.pictures import error_excerpt, player_json, replay_or_picture
from puzzledrop.report import in_brief, row_of
from puzzledrop.text import clipped
from solver import PuzzleError
from solver.model import NotOffered
from solver.pictures import Picture
from solver.results import Archive, Result, Solved, Summary, is_failure
from solver.results.documents import Preview

_MAX_ROWS = 100
_MAX_TEXT = 600


def of_preview(preview: Preview) -> Fields:
    """Gives a card's view. Its `status` is the state of the card as a whole."""
    if isinstance(preview.document, Archive):
        return _of_archive(preview.document, preview.summary)
    return _of_result(preview.document)


def _of_archive(archive: Archive, summary: Summary) -> Fields:
    listed = archive.report.abridged(_MAX_ROWS)
    totals = _totals(summary)
    has_unchecked_files = bool(listed.unchecked_files)
    # A puzzle that came with its answer file is shown as a puzzle, and not as a list of one.
    is_single = summary.puzzles == 1 and len(listed.results) == 1 and not has_unchecked_files
    reasons = [f"{clipped(entry.name)}: {clipped(entry.reason)}" for entry in listed.skipped]
    return {
        "status": totals[0]["status"] if totals else "empty",
        "totals": totals,
        "puzzles": summary.puzzles,
        "rows": [_of_result(result) for result in listed.results],
        "unlisted": summary.puzzles - len(listed.results),
        "is_single": is_single,
        "unused": {"count": summary.unused, "reasons": reasons, "is_open": has_unchecked_files},
    }


def _totals(summary: Summary) -> list[Fields]:
    """Lists the counts that are not zero, the worst first. No file is counted twice."""
    counts = {
        "wrong": summary.wrong,
        "unchecked": summary.unchecked,
        "missing": summary.missing,
        "rejected": summary.rejected,
        "correct": summary.correct,
        "solved": summary.without_verdict,
    }
    return [{"status": status, "count": count} for status, count in counts.items() if count]


def _of_result(result: Result) -> Fields:
    row = row_of(result)
    text = row.explanation if is_failure(result) else " ".join(row.parts)
    return {
        "status": row.grade,
        "name": result.source.name,
        "text": clipped(text, _MAX_TEXT),
        "puzzle": row.puzzle.replace("_", " "),
        "parts": row.parts or None,
        "check": _check(result),
        "notes": result.notes,
    }


def _check(result: Result) -> Fields | None:
    """Gives what the answer file says and each part's verdict, if it was checked."""
    if not isinstance(result, Solved) or result.verdict in (None, "unchecked"):
        return None
    part_numbers = range(1, len(result.parts) + 1)
    return {
        "said": [in_brief(text) for text in result.expected or ()],
        "verdicts": [result.verdict_on(part) for part in part_numbers],
        "wrong_parts": result.wrong_parts,
        "is_clear": result.verdict != "wrong" or bool(result.wrong_parts),
    }


def of_puzzle(data: bytes) -> Fields:
    """Gives the puzzle's replay or picture, and the place of its mistake if it has one."""
    view: Fields = {}
    error = None
    try:
        drawing = replay_or_picture(data)
        view["drawing"] = player_json(drawing)
        if isinstance(drawing, Picture):
            error = drawing.error
    except PuzzleError as raised:
        error = raised
    except NotOffered as lack:
        return {"no_drawing": str(lack)}
    if error and error.line:
        view["excerpt"] = asdict(error_excerpt(data, error.line, error.column))
    return view
