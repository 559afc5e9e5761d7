"""Puts the page's HTML, styles and scripts into one document.

A busy function refuses some requests, and a browser never asks again for a script or a style sheet.
"""

import base64
import hashlib
import html
from dataclasses import dataclass
from functools import cache
from importlib import resources
from string import Template

from puzzledrop.classroom.page import bundling, rules
from solver.files import ARCHIVE_ENDING
from solver.judging.roles import ANSWER_ENDINGS
from solver.puzzles import registry

_OWN = resources.files("puzzledrop.classroom.page") / "static"
_PLAYER = resources.files("puzzledrop.practice") / "static"
_REPORT = resources.files("puzzledrop.report") / "templates"
_STYLE_SHEETS = (_REPORT / "theme.css", _PLAYER / "player.css", _OWN / "page.css")


@dataclass(frozen=True)
class Document:
    html: str
    script_hash: str
    style_hash: str

    def policy(self, upload_origin: str) -> list[str]:
        """Lists all that the Content-Security-Policy allows this document."""
        return [
            f"script-src 'sha256-{self.script_hash}'",
            f"style-src 'sha256-{self.style_hash}'",
            "img-src data:",
            f"connect-src 'self' {upload_origin}".rstrip(),
        ]


def document() -> Document:
    return _document(registry.version())


@cache
def _document(version: str) -> Document:
    """It is built once for each version, which covers the puzzle types."""
    style = "".join(file.read_text("utf-8") for file in _STYLE_SHEETS)
    script = bundling.bundle("page.js", _read_module)
    answer_ending = rf"\.(?:{'|'.join(ANSWER_ENDINGS)})"
    template = Template((_OWN / "page.html").read_text("utf-8"))
    text = template.safe_substitute(
        style=style,
        script=script,
        headings=rules.headings(),
        rules=rules.sections(),
        # These are in the HTML, since a file may be dropped before any request has been answered.
        answer_ending=html.escape(answer_ending),
        archive_ending=html.escape(ARCHIVE_ENDING),
    )
    return Document(text, _policy_hash(script), _policy_hash(style))


def _read_module(name: str) -> str:
    folder = _OWN if (_OWN / name).is_file() else _PLAYER
    return (folder / name).read_text("utf-8")


def _policy_hash(text: str) -> str:
    digest = hashlib.sha256(text.encode()).digest()
    return base64.b64encode(digest).decode()
