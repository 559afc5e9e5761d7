"""Gives each character its plain form, and finds the way back to its column."""

import html
import re
import unicodedata
from functools import lru_cache

from solver.reading.decoding import without_surrogates

# Each \udcXX is the byte XX of a file in Windows-1252.
_LOOK_ALIKES = {
    "<": "←⇐⇦⬅⟵🠔🡐🡠🡰◀◁◂◄‹˂〈⟨❮﹤ᐸ￩\udc8b",
    ">": "→⇒⇨➡⮕⟶➔➜🠖🡒🡢🡲▶▷▸►›˃〉⟩❯﹥ᐳ￫\udc9b",
    "^": "↑⇑⇧⬆🠕🡑🡡🡱▲△▴ˆ˄∧⋀⌃ʌΛᐱ￪\u0302\udc88",
    "v": "↓⇓⇩⬇🠗🡓🡣🡳▼▽▾ˇ˅∨⋁⌄νѵᐯ￬",
    "-": "‐‑‒–—−─\udc96\udc97",
    '"': "“”„\udc84\udc93\udc94",
    "'": "‘’\udc91\udc92",
    ",": "‚、\udc82",
    " ": "•\u2800\udc95\udca0",
    "×": "\udcd7",
    "": "\udcad",
    # Word processors and TeX make one character of two.
    "<<": "«≪\udcab",
    ">>": "»≫\udcbb",
}
_PLAIN = {
    odd: plain_characters for plain_characters, odd_ones in _LOOK_ALIKES.items() for odd in odd_ones
}
_PLAIN.update(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "ABEZHIKMNOPTYX", strict=True))  # Greek
_PLAIN.update(zip("АВЕКМНОРСТХ", "ABEKMHOPCTX", strict=True))  # Cyrillic

_VISIBLE_ASCII = re.compile("[!-~]")
# Tags are named one by one because a line of data, such as <v>, can look like one.
_TAGS = "html|head|meta|title|body|div|span|pre|code|br|table|tbody|tr|td"
_MARKUP = (
    r"&(?:amp;){0,3}(?:[A-Za-z]{2,16}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});"  # an HTML entity
    rf"|(?i:</?(?:{_TAGS})(?: [^<>\n]{{0,300}})?/?>)"
    r"|\\[<>^]"  # a Markdown escape
)


def plain_characters(text: str) -> str:
    """Removes markup and invisible characters, and replaces look-alikes. Lines stay put."""
    pieces = re.split(f"({_MARKUP})", text)
    pieces[1::2] = map(_unescape, pieces[1::2])
    text = "".join(pieces)
    return text.translate({ord(character): _plain(character) for character in set(text)})


def is_blank(text: str) -> bool:
    return not _VISIBLE_ASCII.search(text) and not plain_characters(text).strip()


def source_column(line: str, offset: int) -> int:
    """Finds the column in `line` of what stands at `offset` in `plain(line)`."""
    if plain_characters(line) == line:
        return offset + 1
    for piece in re.finditer(f"{_MARKUP}|.", line):
        offset -= len(_plain_piece(piece[0]))
        if offset < 0:
            return piece.start() + 1
    return len(line) + 1


_plain_piece = lru_cache(maxsize=1024)(plain_characters)


@lru_cache(maxsize=1024)
def _unescape(markup: str) -> str:
    if markup[0] == "\\":
        return markup[1]
    if markup[0] == "<":
        return " "
    return html.unescape(markup.replace("amp;", "")).replace("\n", " ")


def _plain(character: str) -> str:
    if character == "\n":
        return character
    if character in _PLAIN:
        return _PLAIN[character]
    if character.isspace():
        return " "
    if "\uff01" <= character <= "\uff5e":  # full-width ASCII
        return chr(ord(character) - 0xFEE0)
    # The others are emoji style selectors, and the end-of-file mark of DOS.
    if unicodedata.category(character) == "Cf" or character in "\ufe0e\ufe0f\x1a":
        return ""
    return without_surrogates(character)
