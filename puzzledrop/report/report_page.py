"""Renders results as one web page."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from puzzledrop.pictures import player_json, render_page, replay_or_picture
from puzzledrop.report import mistakes, tallies, wording
from puzzledrop.report.rows import Row, row_of
from puzzledrop.report.wording import Remark
from solver import PuzzleError
from solver.judging import Case
from solver.model import TIME_LIMIT, NotOffered
from solver.puzzles.registry import UnknownType
from solver.results import Report, Result, Solved, failures_first, is_failure

_MOST_CARDS = 5  # of the hardest cases, or of the failures
_MOST_PICTURES = 50
_MOST_CHARACTERS_OF_PICTURES = 5_000_000


@dataclass(frozen=True)
class _Link:
    """Leads to a row of the page's table."""

    row_number: int
    label: str


@dataclass(frozen=True)
class _Cause:
    """Holds the results that failed in the same way."""

    grade: str
    explanation: str
    links: list[_Link]


@dataclass(frozen=True)
class _Pictures:
    by_digest: dict[str, Any]
    is_cut_off: bool
    why_not: list[str]  # a sentence for each type that gave none


def render(report: Report, listed: Report, cases: Sequence[Case] | None, title: str | None) -> str:
    """Counts all of `report`, and gives a row to each result in `listed`."""
    results = failures_first(listed.results)
    rows = [row_of(result) for result in results]
    drawn = _pictures(results, cases or ())
    skipped = [Remark(each.name, each.reason) for each in listed.skipped if not each.unchecked]
    unchecked = [Remark(each.name, each.reason) for each in listed.skipped if each.unchecked]
    no_result = [Remark(each.name, each.reason) for each in listed.no_result]
    return render_page(
        "puzzledrop.report",
        "report.html",
        "report.js",
        title=title or "puzzledrop report",
        unit=wording.unit(report),
        summary=report.summary(),
        groups=tallies.by_group(report),
        hardest=mistakes.hardest(report, _MOST_CARDS),
        causes=_causes(rows),
        most_cards=_MOST_CARDS,
        rows=rows,
        has_verdicts=any(row.file_says for row in rows),
        cut_off=wording.cut_off(report, listed),
        skipped=wording.group_by_remark(skipped),
        unchecked=wording.group_by_remark(unchecked),
        no_result=wording.group_by_remark(no_result),
        no_result_count=len(report.no_result),
        has_inputs=cases is not None,
        pictures=drawn.by_digest,
        lacks_pictures=drawn.is_cut_off,
        why_not_drawn=drawn.why_not,
    )


def _causes(rows: list[Row]) -> list[_Cause]:
    """Groups the failures by their cause, with the most common first."""
    causes: dict[tuple[str, str], _Cause] = {}
    for number, row in enumerate(rows, 1):
        if not is_failure(row.result):
            continue
        key = (row.grade, row.explanation)
        if key not in causes:
            causes[key] = _Cause(row.grade, row.explanation, links=[])
        causes[key].links.append(_Link(number, row.label))
    return sorted(causes.values(), key=lambda cause: len(cause.links), reverse=True)


def _pictures(results: Sequence[Result], cases: Sequence[Case]) -> _Pictures:
    """Draws the first results. A picture goes by its puzzle's hash, so that hand-ins share it."""
    files = {case.puzzle.path: case.puzzle for case in cases}
    pictures: dict[str, Any] = {}
    characters = 0
    why_not: set[str] = set()
    is_cut_off = False
    for result in results:
        file = files.get(result.source.path)
        digest = result.source.sha256
        if not file or not digest or digest in pictures:
            continue
        if result.error and result.error.code == TIME_LIMIT:  # it would take as long again
            continue
        if len(pictures) == _MOST_PICTURES or characters > _MOST_CHARACTERS_OF_PICTURES:
            is_cut_off = True
            break
        puzzle_type = result.puzzle if isinstance(result, Solved) else None
        try:
            picture = player_json(replay_or_picture(file.read(), puzzle_type))
        except UnknownType:
            why_not.add(f"There are no pictures of {puzzle_type}, which is not installed here.")
            continue
        except NotOffered as lack:
            why_not.add(str(lack))
            continue
        except (OSError, PuzzleError):  # the file has changed, or is rejected
            continue
        pictures[digest] = picture
        characters += len(json.dumps(picture))
    return _Pictures(pictures, is_cut_off, sorted(why_not))
