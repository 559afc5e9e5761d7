"""Results as one web page that needs nothing but itself."""

import base64
import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from markupsafe import Markup

from handlers.documents import Document
from puzzledrop.inputs import Input
from puzzledrop.output import gallery, wording
from puzzledrop.output.safe_text import printable
from puzzledrop.output.templating import templates
from puzzledrop.results import Results, full_name, is_failure, outcome

_FAILURES_LISTED = 20


def write(path: Path, results: Results, inputs: list[Input] | None) -> None:
    """Without `inputs` there are no pictures."""
    documents = results.failures_first()
    pictures = gallery.pictures(documents, inputs or [])
    rows = [_row(document, pictures.get(index)) for index, document in enumerate(documents)]
    failures = [row for row in rows if row["failed"]]
    style, script = (templates.get_template(name).render() for name in ("page.css", "page.js"))
    page = templates.get_template("page.html").render(
        summary=results.summary(),
        rows=rows,
        failures=failures[:_FAILURES_LISTED],
        failure_count=len(failures),
        skipped=[printable(f"{entry.name}: {entry.reason}") for entry in results.skipped],
        missing=[printable(line) for line in results.missing],
        has_inputs=inputs is not None,
        picture_count=len(pictures),
        drawable_count=sum(map(gallery.can_be_drawn, documents)),
        style=Markup(style),
        script=Markup(script),
        style_hash=_hash(style),
        script_hash=_hash(script),
    )
    path.write_text(page, encoding="utf-8", newline="\n")


def _row(document: Document, picture: str | None) -> dict[str, Any]:
    return {
        "name": printable(full_name(document)),
        "outcome": outcome(document),
        "failed": is_failure(document),
        "puzzle": document.get("puzzle", ""),
        "answer": wording.answer(document),
        "expected": printable(wording.expected(document)),
        "error": printable(wording.error(document)),
        "notes": [printable(note) for note in document["notes"]],
        "details": ", ".join(_details(document.get("details", {}))),
        "picture": Markup(picture or ""),
    }


def _details(details: dict[str, Any]) -> Iterator[str]:
    for name, value in details.items():
        if isinstance(value, dict):
            value = f"({', '.join(_details(value))})"
        if value is not None:
            yield f"{name.replace('_', ' ')} {value}"


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
