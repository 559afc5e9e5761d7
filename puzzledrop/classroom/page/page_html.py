"""Puts the page's HTML, styles and scripts into one document.

A busy function refuses some requests, and a browser never asks again for a script or a style sheet.
"""

import html
from dataclasses import dataclass
from functools import cache
from importlib import resources
from string import Template

from puzzledrop.classroom.page import rules
from puzzledrop.pictures import assemble_assets
from solver.files import ARCHIVE_ENDING
from solver.judging import ANSWER_ENDINGS
from solver.puzzles import registry

_OWN = resources.files("puzzledrop.classroom.page") / "static"


@dataclass(frozen=True)
class Document:
    html: str
    inline_policy: tuple[str, ...]

    def policy(self, upload_origin: str) -> list[str]:
        """Lists all that the Content-Security-Policy allows this document."""
        return [*self.inline_policy, f"connect-src 'self' {upload_origin}".rstrip()]


def document() -> Document:
    return _document(registry.version())


@cache
def _document(version: str) -> Document:
    """It is built once for each version, which covers the puzzle types."""
    assets = assemble_assets(_OWN, "page.css", "page.js")
    answer_ending = rf"\.(?:{'|'.join(ANSWER_ENDINGS)})"
    template = Template((_OWN / "page.html").read_text("utf-8"))
    text = template.safe_substitute(
        style=assets.style,
        script=assets.script,
        headings=rules.headings(),
        rules=rules.sections(),
        # These are in the HTML, since a file may be dropped before any request has been answered.
        answer_ending=html.escape(answer_ending),
        archive_ending=html.escape(ARCHIVE_ENDING),
    )
    return Document(text, tuple(assets.policy))
