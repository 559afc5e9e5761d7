"""Results as one web page."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from puzzledrop.practice import drawings, svg
from puzzledrop.report import html, tallies, wording
from puzzledrop.report.rows import Row, row_of
from solver import PuzzleError
from solver.judging.pairing import Case
from solver.model import NotOffered
from solver.results import Report, Result, Solved, failures_first, is_failure

_MOST_LISTED = 5
_MOST_PICTURES, _MOST_CHARACTERS = 50, 5_000_000


def render(report: Report, listed: Report, cases: Sequence[Case] | None, title: str | None) -> str:
    results = failures_first(listed.results)
    pictures = _pictures(results, cases or ())
    rows = list(map(row_of, results))
    failures: dict[tuple[str, str], list[tuple[int, Row]]] = {}
    for number, row in enumerate(rows, 1):
        if is_failure(row.result):
            failures.setdefault((row.grade, row.explanation), []).append((number, row))
    groups = tallies.by_group(report)
    used = {n for row in (groups.rows if groups else ()) for n, c in enumerate(row.counts) if c}
    return html.render(
        "report",
        title=title or "puzzledrop report",
        unit=wording.unit(report),
        summary=report.summary().by_name(),
        groups=groups,
        columns={index: tallies.COLUMNS[index] for index in sorted(used)},
        hardest=tallies.hardest(report, _MOST_LISTED),
        rows=rows,
        has_verdicts=any(row.file_says for row in rows),
        count=len(report.results),
        cut_off=wording.cut_off(report, listed),
        failures=sorted(failures.values(), key=len, reverse=True),
        most_listed=_MOST_LISTED,
        skipped=wording.alike((e.name, e.reason) for e in listed.skipped if not e.unchecked),
        unchecked=wording.alike((e.name, e.reason) for e in listed.skipped if e.unchecked),
        no_result=wording.alike((entry.name, entry.reason) for entry in listed.no_result),
        no_result_count=len(report.no_result),
        has_inputs=cases is not None,
        pictures=pictures,
        lacks_pictures=any(r.answer and r.source.sha256 not in pictures for r in results),
    )


def _pictures(results: Sequence[Result], cases: Sequence[Case]) -> dict[str, Any]:
    """For the first results, by their hash, so that many hand-ins share one."""
    files = {case.puzzle.path: case.puzzle for case in cases}
    drawn: dict[str, Any] = {}
    room = _MOST_CHARACTERS
    for result in results:
        digest, file = result.source.sha256 or "", files.get(result.source.path)
        if len(drawn) == _MOST_PICTURES or room < 0:
            break
        if file and digest and digest not in drawn:
            with suppress(OSError, PuzzleError, NotOffered):  # changed, or has no drawing
                kind = result.puzzle if isinstance(result, Solved) else None
                drawn[digest] = svg.for_player(drawings.replay(file.read(), kind))
                room -= len(json.dumps(drawn[digest]))
    return drawn
