"""Results as one web page that needs nothing but itself."""

import base64
import hashlib
from collections.abc import Sequence
from importlib import resources

from markupsafe import Markup

from puzzledrop.output import gallery, tallies
from puzzledrop.output.safe_text import printable
from solver.judging.pairing import Case
from solver.results import Report, failures_first, is_failure, wording
from solver.results.rows import Row, row_of

_MOST_LISTED = 5
_LONGEST_TEXT = 2100  # the longest key, and the longest name in its archive


def render(report: Report, listed: Report, cases: Sequence[Case] | None, title: str | None) -> str:
    import jinja2  # slow to import, and few runs write a page

    results = failures_first(listed.results)
    pictures = gallery.pictures(results, cases or ())
    rows = list(map(row_of, results))
    failures: dict[tuple[str, str], list[tuple[int, Row]]] = {}
    for number, row in enumerate(rows, 1):
        if is_failure(row.result):
            failures.setdefault((row.grade, row.explanation), []).append((number, row))

    own = resources.files("puzzledrop.output") / "templates"
    style = "".join(
        sheet.read_text(encoding="utf-8")
        for sheet in (resources.files("solver.pictures") / "theme.css", own / "page.css")
    )
    script = (own / "page.js").read_text(encoding="utf-8")
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("puzzledrop.output"),
        autoescape=True,
        finalize=lambda value: (
            printable(wording.clipped(value, _LONGEST_TEXT)) if type(value) is str else value
        ),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html").render(
        title=title or "puzzledrop report",
        unit=wording.unit(report),
        summary=report.summary(),
        groups=tallies.by_group(report),
        columns=tallies.COLUMNS,
        hardest=tallies.hardest(report, _MOST_LISTED),
        rows=rows,
        count=len(report.results),
        cut_off=wording.cut_off(report, listed),
        failures=sorted(failures.values(), key=len, reverse=True),
        most_listed=_MOST_LISTED,
        skipped=wording.alike(
            (entry.name, entry.reason) for entry in listed.skipped if not entry.unchecked
        ),
        unchecked=wording.alike((e.name, e.reason) for e in listed.skipped if e.unchecked),
        no_result=wording.alike((entry.name, entry.reason) for entry in listed.no_result),
        no_result_count=len(report.no_result),
        has_inputs=cases is not None,
        pictures={digest: Markup(picture) for digest, picture in pictures.items()},
        lacks_pictures=any(r.answer and r.source.sha256 not in pictures for r in results),
        style=Markup(style),
        script=Markup(script),
        style_hash=_hash(style),
        script_hash=_hash(script),
    )


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
