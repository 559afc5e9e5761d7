"""Sorts the lines of an answer into a few stated forms. No word is read for what it may mean.

238 16 1248        BARE
Uppgift 2: 16      NUMBERED, and several such may share a line
Part 2             HEADING, for a value on the next line
Answer: 238        LABELLED
Looking for 238    OTHER
"""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

_UNIT = r"(?:[mµμnu]?s|(?:milli|micro|nano)?sec(?:ond)?s?)"
_BEFORE_A_TIME = r"(?:\b(?i:in|took|after|time|elapsed):? )?"
_TIME = re.compile(
    rf"{_BEFORE_A_TIME}(?<![\w.,])(?:\d+m)?\d++(?:[.,]\d++)?(?:e-\d+)? ?(?i:{_UNIT})\b"
)
_TIME_ALONE = re.compile(rf"(?:[^\d:=]*[:=])? *[(\[]?{_TIME.pattern}[)\]]?\.?")
_NO_CONTENT = re.compile(r"[ ,(){}\[\]]*|```\w*|[-=*_#~ ]{3,}")  # brackets, a fence, or a rule
_WRAPPERS = "\"'`*()[]{}"
_OPENING = f"[ {re.escape(_WRAPPERS)}]*+"
_CLOSING = f"[ ,;{re.escape(_WRAPPERS)}]*+"
_END_OF_VALUE = f"(?![^ ,;{re.escape(_WRAPPERS)}])"
_SEPARATOR = r"(?:[-=]>|[:=]| - |[.)] |(?<=\d) )"
_LONGEST_VALUE = 40

# In English, Swedish, Norwegian, Danish, Finnish, German, Dutch, French, Spanish, Portuguese,
# Italian, Polish and Russian. A word that is missing here leaves its label without a number.
_SPELLED = {
    1: "one first ett första første yksi ensimmäinen eins erste erster een eerste un une premier "
    "première uno primera primero um primeira prima jeden pierwsza один первая",
    2: "two second två andra andre anden kaksi toinen zwei zweite zweiter twee tweede deux "
    "deuxième seconde dos segunda segundo dois due seconda dwa druga два вторая",
    3: "three third tre tredje kolme kolmas drei dritte dritter drie derde trois troisième tres "
    "tercera tercero três terceira terza trzy trzecia три третья",
}
_BY_WORD = {word: number for number, words in _SPELLED.items() for word in words.split()}
_BY_LETTERS = {"i": 1, "ii": 2, "iii": 3, "a": 1, "b": 2, "c": 3}  # only as a label's last word
_SIGN = re.compile(r"[<>^]")  # `B<A` is a row of a map or a comparison, and names no part A
_LONGEST_SPELLED_LABEL = 2  # words


class Form(Enum):
    BARE = auto()
    NUMBERED = auto()
    HEADING = auto()
    LABELLED = auto()
    OTHER = auto()


class Line(NamedTuple):
    text: str  # as it was written
    form: Form
    values: tuple[str, ...] = ()
    parts: tuple[int, ...] = ()  # for each of the values, or the heading's one
    label: str = ""  # the first, if there are several


def lines_of(text: str, value: str, parts: int) -> Iterator[Line]:
    """`value` is the pattern of one answer. Lines with only a running time are left out."""
    for written in map(str.strip, text.split("\n")):
        if not _NO_CONTENT.fullmatch(written) and not _is_a_running_time(written, value):
            yield _sort(written, value, parts)


def values_in(text: str, value: str) -> list[str]:
    """Finds what looks like a value anywhere in the text, even amid words."""
    return [found[0] for found in re.finditer(rf"(?i)(?<![^\W_])(?:{value})(?![^\W_])", text)]


def _is_a_running_time(line: str, value: str) -> bool:
    """`Time: 3 ms` is one, but `None (3 ms)` is an answer that is absent."""
    return bool(_TIME_ALONE.fullmatch(line)) and not values_in(_TIME.sub("", line), value)


def _sort(written: str, value: str, parts: int) -> Line:
    line = _TIME.sub("", written).strip()
    line = re.sub(r"(?<=[^.])\.$", "", line)  # a full stop
    return (
        _as_bare(written, line, value)
        or _as_numbered(written, line, value, parts)
        or _as_labelled(written, line, value, parts)
        or _as_heading(written, line, value, parts)
        or Line(written, Form.OTHER)
    )


def _as_bare(written: str, line: str, value: str) -> Line | None:
    if re.match(r"\d+\) ", line):  # the first of a numbered list
        return None
    words = [word.strip(_WRAPPERS) for word in re.split(r"[ ,;]+", line)]
    values = tuple(filter(None, words))
    if values and all(is_a_value(word, value) for word in values):
        return Line(written, Form.BARE, values)
    return None


def _as_numbered(written: str, line: str, value: str, parts: int) -> Line | None:
    pair = re.compile(
        rf"(?i)(?P<label>.+?){_SEPARATOR}{_OPENING}(?P<value>{value}){_END_OF_VALUE}{_CLOSING}"
    )
    values = []
    numbers = []
    labels = []
    position = 0
    while position < len(line):
        found = pair.match(line, position)
        number = _part_in(found["label"], value, parts) if found else None
        if not found or not number or not is_a_value(found["value"], value):
            return None
        values.append(found["value"])
        numbers.append(number)
        labels.append(found["label"])
        position = found.end()
    if not values:
        return None
    return Line(written, Form.NUMBERED, tuple(values), tuple(numbers), labels[0])


def _as_labelled(written: str, line: str, value: str, parts: int) -> Line | None:
    found = re.fullmatch(r"(?P<label>.*?)(?:[-=]>|[:=])(?P<rest>[^:=]*)", line)
    if not found or not _is_a_label(found["label"], value):
        return None
    # Where there are no parts, a lone letter numbers none, as in a map's `B: samuraj`.
    is_only_a_name = parts == 1 and found["label"].strip().casefold() in _BY_LETTERS
    if numbers_in(found["label"]) and not is_only_a_name:
        return None
    bare = _as_bare(written, found["rest"].strip(), value)
    if bare and len(bare.values) == 1:
        return Line(written, Form.LABELLED, bare.values, label=found["label"])
    return None


def _as_heading(written: str, line: str, value: str, parts: int) -> Line | None:
    label = line.strip(" -=#:" + _WRAPPERS)
    if ":" in label or "=" in label:  # it has a value, though none that we can read
        return None
    number = _part_in(label, value, parts)
    return Line(written, Form.HEADING, parts=(number,), label=label) if number else None


def _part_in(label: str, value: str, parts: int) -> int | None:
    if not _is_a_label(re.sub(r"\d", "x", label), value):
        return None
    numbers = numbers_in(label)
    if len(numbers) == 1 and numbers[0] and numbers[0] <= parts:
        return numbers[0]
    return None


def _is_a_label(label: str, value: str) -> bool:
    """It holds no value, and does not end in a sign, as the left side of `x != 238` does."""
    last = label.rstrip(" " + _WRAPPERS)[-1:]
    ends_in_a_word = last.isalnum() or unicodedata.category(last or " ").startswith("M")
    return ends_in_a_word and not values_in(label, value)


def is_a_value(word: str, value: str) -> bool:
    return len(word) <= _LONGEST_VALUE and bool(re.fullmatch(f"(?i:{value})", word))


def numbers_in(label: str) -> list[int | None]:
    """Lists the numbers that the label holds. None stands for one that may mean something else."""
    numbers: list[int | None] = [int(digits) for digits in re.findall(r"\d+", label)]
    for character in label:
        if character.isnumeric() and not character.isdecimal():
            value = unicodedata.numeric(character)
            numbers.append(int(value) if value.is_integer() else None)
    return numbers or _spelled_in(label)


def _spelled_in(label: str) -> list[int | None]:
    words = re.findall(r"[^\W_]+", label.casefold())
    numbers: list[int | None] = [_BY_WORD[word] for word in words if word in _BY_WORD]
    if words and words[-1] in _BY_LETTERS and not _SIGN.search(label):
        numbers.append(_BY_LETTERS[words[-1]])
    if len(words) <= _LONGEST_SPELLED_LABEL:
        return numbers
    # "Eaten in the first half" is a label like any other, but "The second answer is" may be none.
    return [None for number in numbers if number != 1]
