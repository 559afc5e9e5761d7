"""What each option writes, and how such a file starts in every release.

If an output gets another start, its pattern must go on matching the old one too. A sheet's pattern
covers its whole header, so that a column which someone has added makes the file theirs.
"""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    name: str  # it ends the sentence "The file is not ..."
    start: bytes  # a pattern

    def matches(self, data: bytes) -> bool:
        return re.match(self.start, data, re.DOTALL) is not None


_SHEET = rb"\xef\xbb\xbf"  # the byte-order mark
_CANVAS_COLUMNS = rb'"Student","ID",[^\n]*'
_PAGE = (
    rb'<!doctype html>\s+<html lang="en">\s+<head>\s+<meta charset="utf-8">\s+<meta [^>]+>\s+'
    rb'<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; img-src data:; '
    rb".*?</head>\s+<body>\s+<main>\s+<h1>[^<]*</h1>\s+"
)

RESULTS = Kind(
    "an earlier table of results",
    _SHEET + rb'"name","archive","status","puzzle","answer","parts","expected","verdict",'
    rb'"code","message","line","column","notes"(?:,"hand_in")?(?:,"remark","uploaded_at")?\r?\n',
)
GRADES = Kind(
    "an earlier grade sheet",
    _SHEET + rb'(?:%b)?"name","parts_solved","tries"(?:,(?:"[^"]*")+)+\r?\n' % _CANVAS_COLUMNS,
)
LINKS = Kind("empty", rb"\Z")  # earlier links could not be shown again
REPORT = Kind("an earlier report", _PAGE + rb'<ul id="totals"')
BOARD = Kind("an earlier board", _PAGE + rb'<ul class="totals">\s+<li><b>\d+</b> pupils</li>')
REPLAY = Kind(
    "an earlier replay",
    _PAGE + rb'<p class="quiet">[^<]*</p>\s+<noscript><p>The replay ',
)
PICTURE = Kind(
    "an earlier picture",
    rb'<svg xmlns="http://www.w3.org/2000/svg" [^>]* fill="#1c2430"[^>]*>\s+<title>[^<]*</title>\s+'
    rb'<rect width="100%" height="100%" rx="8" fill="#fff"/>',
)
