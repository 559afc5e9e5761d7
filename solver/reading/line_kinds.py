"""Sorts plain lines by what they hold, so that words are never confused with data.

Each line gets one letter. A file's letters, joined, are its kinds, and a puzzle's reader
finds its parts in that with a regular expression:

    Sample 2    w
    4           1
    4           1       "w11ssts", if the alphabet has < > ^ v
    v>>v        s
    >^<v        s
    vvxv        t
    <<^<        s
"""

import re
from functools import cache

BLANK = " "  # nothing, or only a comment or a ruled line
SYMBOLS = "s"  # the alphabet's symbols, in either letter case
SYMBOL_TYPO = "t"  # mostly symbols
ONE_NUMBER = "1"
TWO_NUMBERS = "2"
NUMBER_TYPO = "n"  # anything else that has no word in it, or that resembles a pair of numbers
WORDS = "w"

LIKE_SYMBOLS = SYMBOLS + SYMBOL_TYPO
NUMBERS = ONE_NUMBER + TWO_NUMBERS
NOT_BLANK = LIKE_SYMBOLS + NUMBERS + NUMBER_TYPO + WORDS


# What spreadsheets, tables, code and chats put around and between values.
SEPARATORS = " ,;|\"'`()[]{}"
_NO_SEPARATORS = str.maketrans("", "", SEPARATORS)
_ONES = str.maketrans("23456789", "1" * 8)
_GAP = f"[{re.escape(SEPARATORS)}]"
_SYMBOL = f"[^{re.escape(SEPARATORS)}]"
_NUMBER = r"(-?[0-9]{1,30})(?:\.0+)?"

_ONE_NUMBER = re.compile(_NUMBER)
_NUMBERS = re.compile(f"{_NUMBER}(?:{_GAP}+{_NUMBER})?")
_TWO_LETTERS = re.compile(r"(?:[^\W\d_]|\ufffd){2}")  # an unknown byte is likely a letter
_PAIR_WITH_TYPO = re.compile(r"\d *[,;] *-?\d|\A(?:-?\d\S*+ *+|[^\s,;]++ *[,;] *-?\d)\S*+\Z")


def kinds_of(lines: list[str], alphabet: str) -> str:
    symbols = either_case(alphabet)
    # Words are full of small letters, and acronyms are runs of capitals, so neither is
    # taken as a sign of symbols with a typo.
    others = re.compile(f"[^{re.escape(alphabet + alphabet.upper())}]+")
    no_capitals = "".join(symbol for symbol in alphabet if not symbol.isupper())
    run = re.compile(f"[{re.escape(either_case(no_capitals))}]{{5}}")

    @cache
    def classify(line: str) -> str:
        core = line.strip(SEPARATORS)
        if not core:
            return BLANK
        if numbers := _NUMBERS.fullmatch(core):
            return TWO_NUMBERS if numbers[2] else ONE_NUMBER
        packed = without_separators(core)
        if not packed.strip(symbols):
            return SYMBOLS
        if not packed.strip("-=_*~#+:") and len(packed) > 2:
            return BLANK
        if 2 * len(others.sub("", packed)) >= len(packed) or run.search(packed):
            return SYMBOL_TYPO
        # In Chinese, Japanese and Korean, one character makes a word.
        has_word = _TWO_LETTERS.search(core) or "\u3040" <= max(core) <= "\ud7a3"
        return WORDS if has_word and not _PAIR_WITH_TYPO.search(core) else NUMBER_TYPO

    # Lines that differ only in their digits are classified once. A 0 may be a fraction.
    shapes = "\n".join(lines).translate(_ONES).split("\n")
    return "".join(map(classify, shapes))


def either_case(alphabet: str) -> str:
    return alphabet + alphabet.swapcase()


def without_separators(text: str) -> str:
    return text.translate(_NO_SEPARATORS)


def numbers(text: str) -> list[int]:
    """Reads the values on one or more lines of numbers."""
    return [int(found[1]) for found in _ONE_NUMBER.finditer(text)]


def first_stray(line: str, symbols: str) -> int | None:
    """Finds the offset of the first character that does not belong on a line of `symbols`.

    A comma is `<` without Shift, so it separates symbols only if it separates them all.
    """
    core = line.strip(SEPARATORS)
    rest = core.lstrip(symbols + " ")
    if rest and _is_evenly_separated(core):
        rest = core.lstrip(symbols + SEPARATORS)
    return len(line.rstrip(SEPARATORS)) - len(rest) if rest else None


def _is_evenly_separated(core: str) -> bool:
    gaps = re.split(_SYMBOL, core.replace(" ", ""))[1:-1]
    return len(set(gaps)) == 1
