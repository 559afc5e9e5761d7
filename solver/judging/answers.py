"""The words of an answer file, however people write them: `7 7 18`, `7,7,18`, `Part 2: 7`."""

import re

from solver import PuzzleError
from solver.files import File
from solver.files.limits import MAX_ANSWER_BYTES
from solver.reading import characters, decoding

NOT_GIVEN = ""  # in place of part 1, where a file labels part 2 alone
_MOST_WORDS = 32

_SPELLED = {"one": "1", "two": "2", "three": "3", "i": "1", "ii": "2", "iii": "3"}
_LABEL = r"(?:answer|result|solution|output|svar)s?"
_POINTER = r"[\"']? *(?:[-=]?>|[:=])"
_PART = re.compile(  # `Part 2:`, `Answer two is`, or `2.` at the start of a line
    rf"(?im)(?:\b(?:part|del|p|{_LABEL}(?= \d:))[ _#]*|^ *(?=\d[.:)] ))"
    rf"([1-9]|{'|'.join(_SPELLED)})\b"
    rf"(?: {_LABEL})?(?:{_POINTER}| ?\)| -| is\b|\.(?= ))?"
)
_LEAD_IN = re.compile(  # `The answer is`, or any words before a colon
    rf"(?im)\b(?:the )?{_LABEL}(?: is\b:?| (?:for|to)\b)|^ *[^\W\d_]+(?: [^\W\d_]+)*+{_POINTER}"
)
_DECORATION = re.compile(r"\*\*|\((?:took )?[\d.]+ ?[mµnu]?s\)")  # bold, and a running time
_THOUSANDS = re.compile(r"\A\s*\d{1,3}(?:,\d{3})+\s*\Z")
_GAP = re.compile(r"[\s,;|\"'`()\[\]{}]+")


def read(file: File) -> tuple[str, ...]:
    """One word for each part, in order. Raises PuzzleError if the file is of no use."""
    too_large = PuzzleError("too_large", "It is over the limit of 1 KiB for an answer.")
    if file.size > MAX_ANSWER_BYTES:
        raise too_large
    text = decoding.decode(file.read())
    if len(text) > MAX_ANSWER_BYTES:  # it was gzipped
        raise too_large
    text = _DECORATION.sub(" ", characters.plain(text))
    words = _labelled_parts(text) or _words(text) or text.split()
    return tuple(words if len(words) <= _MOST_WORDS else [*words[:_MOST_WORDS], "..."])


def agree(expected: tuple[str, ...], parts: tuple[str, ...]) -> bool:
    return 0 < len(expected) <= len(parts) and all(
        word == NOT_GIVEN or word.casefold() == part.casefold()
        for word, part in zip(expected, parts, strict=False)
    )


def _labelled_parts(text: str) -> list[str] | None:
    """None unless each label has one word at most. A heading may stand above them."""
    before, *pieces = _PART.split(text)
    numbers = [int(_SPELLED.get(label.lower(), label)) for label in pieces[::2]]
    values = [
        _words(piece.replace(",", "") if _THOUSANDS.match(piece) else piece)
        for piece in pieces[1::2]
    ]
    given = {number: words[0] for number, words in zip(numbers, values, strict=True) if words}
    last = max(given, default=0)
    # A number in the heading may be part 1 under another label, or under none.
    may_hide_a_value = any(map(str.isdigit, _words(before)[:1] if 1 in given else before))
    has_a_gap = any(number < last and number not in given for number in numbers)
    is_unclear = len(set(numbers)) < len(numbers) or any(len(words) > 1 for words in values)
    if may_hide_a_value or has_a_gap or is_unclear:
        return None
    return [given.get(part, NOT_GIVEN) for part in range(1, last + 1)]


def _words(text: str) -> list[str]:
    """Without punctuation or, if the text is no list of plain words, just as it stands."""
    words = [word.rstrip(".!") for word in _GAP.split(_LEAD_IN.sub(" ", text))]
    words = [word for word in words if word not in ("", ":")]
    return words if all(map(str.isalnum, words)) else text.split()
