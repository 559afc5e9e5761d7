"""Sorts plain lines by what they hold, so that words are never confused with data.

Each line gets one letter. A file's letters, joined, are its shape, and a puzzle's reader
finds its parts in that with a regular expression:

    Sample 2    w
    4           1
    4           1       "w11agta"
    v>>v        a
    >^Av        g
    vvxv        t
    <<^<        a
"""

import re

BLANK = " "  # nothing, or only a comment or a ruled line
ARROWS = "a"
GOALS = "g"  # arrows, A and B
ARROW_TYPO = "t"  # mostly arrows
ONE_NUMBER = "1"
TWO_NUMBERS = "2"
NUMBER_TYPO = "n"  # anything else that has no word in it, or that resembles `x,y`
WORDS = "w"

# What spreadsheets, tables, code and chats put around and between values.
SEPARATORS = " ,;|\"'`()[]{}"
_NO_SEPARATORS = str.maketrans("", "", SEPARATORS)
_GAP = f"[{re.escape(SEPARATORS)}]"
_NUMBER = r"(-?[0-9]{1,30})(?:\.0+)?"

_CELLS = "<>^vVABab"
_ONE_NUMBER = re.compile(_NUMBER)
_NUMBERS = re.compile(f"{_NUMBER}(?:{_GAP}+{_NUMBER})?")
_SYMBOL = re.compile(f"[^{re.escape(SEPARATORS)}]")
_ARROW_RUN = re.compile(r"[<>^vV]{5}")
_NOT_ARROWS = re.compile(r"[^<>^vVAB]+")
_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")
_PAIR_WITH_TYPO = re.compile(r"\d *[,;] *-?\d|\A(?:-?\d\S*+ *+|[^\s,;]++ *[,;] *-?\d)\S*+\Z")


def classify(line: str) -> str:
    core = line.strip(SEPARATORS)
    if not core:
        return BLANK
    if numbers := _NUMBERS.fullmatch(core):
        return TWO_NUMBERS if numbers[2] else ONE_NUMBER

    packed = without_separators(core)
    if not packed.strip(_CELLS):
        return GOALS if packed.strip("<>^vV") else ARROWS
    if not packed.strip("-=_*~#+:") and len(packed) > 2:
        return BLANK
    if 2 * len(_NOT_ARROWS.sub("", packed)) >= len(packed) or _ARROW_RUN.search(packed):
        return ARROW_TYPO
    # In Chinese, Japanese and Korean, one character makes a word.
    has_word = _TWO_LETTERS.search(core) or "\u3040" <= max(core) <= "\ud7a3"
    return WORDS if has_word and not _PAIR_WITH_TYPO.search(core) else NUMBER_TYPO


def without_separators(text: str) -> str:
    return text.translate(_NO_SEPARATORS)


def numbers(line: str) -> list[int]:
    """The values on a line of one or two numbers."""
    return [int(number) for number in _ONE_NUMBER.findall(line)]


def first_stray(line: str, symbols: str) -> int | None:
    """The offset of the first character that does not belong on a line of `symbols`.

    A comma is `<` without Shift, so it separates symbols only if it separates them all.
    """
    core = line.strip(SEPARATORS)
    rest = core.lstrip(symbols + " ")
    if rest and len(set(_SYMBOL.split(core.replace(" ", ""))[1:-1])) == 1:
        rest = core.lstrip(symbols + SEPARATORS)
    return len(line.rstrip(SEPARATORS)) - len(rest) if rest else None
