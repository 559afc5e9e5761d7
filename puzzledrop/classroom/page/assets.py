"""The page's HTML, scripts and style sheets."""

import html
from dataclasses import dataclass
from functools import cache
from importlib import resources
from string import Template

from solver.files import ARCHIVE_ENDING, suffix
from solver.judging.roles import ANSWER_ENDINGS

_PAGE = "page.html"
_CONTENT_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}


@dataclass(frozen=True)
class Asset:
    text: str
    content_type: str


def find(path: str) -> Asset | None:
    name = path.removeprefix("/") or _PAGE
    return _by_name().get(name)


@cache
def _by_name() -> dict[str, Asset]:
    files = [
        *(resources.files("puzzledrop.classroom.page") / "static").iterdir(),
        *(resources.files("puzzledrop.practice") / "static").iterdir(),
        resources.files("puzzledrop.report") / "templates/theme.css",
    ]
    assets = {}
    for file in files:
        content_type = _CONTENT_TYPES.get(suffix(file.name))
        if not content_type or file.name.startswith("."):
            continue
        text = file.read_text("utf-8")
        if file.name == _PAGE:
            text = _with_endings(text)
        assets[file.name] = Asset(text, content_type)
    return assets


def _with_endings(page: str) -> str:
    """Tells the page, as regular expressions, how the solver knows answer files and archives.

    They are in the HTML, since a file may be dropped before any request has been answered.
    """
    answer_ending = rf"\.(?:{'|'.join(ANSWER_ENDINGS)})"
    return Template(page).safe_substitute(
        answer_ending=html.escape(answer_ending), archive_ending=html.escape(ARCHIVE_ENDING)
    )
