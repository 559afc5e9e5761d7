"""Says what a file that is no puzzle looks like, where that is plain."""

import re

_TEXT_FORMATS = {
    r"(?i)\b(?:log|sign) ?in\b": "a page that asks you to log in",
    r"(?i)<!doctype html|<html": "a web page",
    r'\A[\[{\s]*\{\s*"': "JSON",
}


def binary_format(data: bytes) -> str | None:
    """Ask only about a file that is refused already: the title "BMX race" passes for a picture."""
    import filetype  # it is slow to load, and most runs refuse no file

    kind = filetype.guess(data)
    return f"a .{kind.extension} file" if kind else None


def text_format(text: str) -> str | None:
    start = text.strip()[:1000]
    for sign, name in _TEXT_FORMATS.items():
        if re.search(sign, start):
            return name
    return None
