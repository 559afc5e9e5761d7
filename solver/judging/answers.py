"""What an answer file says: the values of the puzzle's kind, with their part numbers."""

import re
from typing import NamedTuple

from solver import PuzzleError
from solver.files import File
from solver.files.limits import MAX_ANSWER_BYTES
from solver.puzzles import registry
from solver.reading import characters, decoding

_MOST_WORDS = 32
_SPELLED = {"one": 1, "two": 2, "three": 3, "i": 1, "ii": 2, "iii": 3}
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_TIME_OR_HEADING = re.compile(
    r"(?i)(?<![\w.])\d[\d.m]*+(?:e-\d+)? ?(?:[mµμnu]?s|(?:milli|micro|nano)?sec(?:ond)?s?)\b"
    r"|\b(?:time|runtime|elapsed|took)\b[a-z ()]{0,20}[:=]? *\d[\d.:e-]*"
    r"|\b(?:day|week|puzzle|case|test|code)s? #?\d+"
)
_PART = re.compile(  # `Part 02`, `Answer two:`, or `2.` at the start of a line
    r"(?im)(?:\b(?:part|del|teil|p|(?:answer|solution|result)(?= \w+:))[ _#-]*|^ *(?=\d[.:)] ))"
    rf"0?([1-9]|{'|'.join(_SPELLED)})\b(?:\.(?= ))?"
)
_NUMBER_IN_A_PROMPT = re.compile(r"(?m)^([A-Za-z][A-Za-z :]*(?<!:) )\d+(?= [a-z][a-z ]*:)")
_THOUSANDS = re.compile(r"(?<![\d,])\d{1,3}(?:,\d{3})+(?![\d,])")


class Answer(NamedTuple):
    values: tuple[str, ...]  # by part, with "" for a part that is left out
    is_clear: bool  # if not, `values` are the file's words


def text_of(file: File) -> str:
    """Raises PuzzleError if the file is not text, or too long for an answer."""
    start = file.load(decoding.ENOUGH_TO_TELL_A_FORMAT)
    if len(text := decoding.decode(start)) > MAX_ANSWER_BYTES:
        raise PuzzleError("too_large", "It is over the limit of 1 KiB for an answer. Shorten it.")
    return characters.plain(_COLOUR.sub("", text))


def parse(text: str, puzzle: str) -> Answer:
    kind = registry.named(puzzle)
    value, bare = rf"(?<![\w.])(?:{kind.value})(?!\w|\.\d)", _TIME_OR_HEADING.sub(" ", text)
    head, *pieces = _PART.split(_NUMBER_IN_A_PROMPT.sub(r"\1", bare))
    given = {part: [found] for part, found in enumerate(re.findall(f"(?i){value}", head), 1)}
    words = {}
    for label, piece in zip(pieces[::2], pieces[1::2], strict=True):
        part = _SPELLED.get(label.lower()) or int(label)
        piece = _THOUSANDS.sub(lambda found: found[0].replace(",", ""), piece)
        given.setdefault(part, []).extend(re.findall(f"(?i){value}", piece))
        words[part] = re.findall(r"\w+", piece)[:1]  # as in `Part 2: None`
    said = {part: found or words[part] for part, found in given.items()}
    last = max((part for part in said if said[part]), default=0)
    doubt = rf"(?i)\b(?:or|not?|\w+n't|maybe|eller|inte) +{value}|{value} *(?:[?/]|or\b)|traceback"
    is_clear = all(len(found) == 1 for part, found in said.items() if part <= last)
    if is_clear and last in kind.part_numbers and not re.search(doubt, bare):
        return Answer(tuple(said.get(part, [""])[0] for part in range(1, last + 1)), True)
    shown = text.split()
    return Answer((*shown[:_MOST_WORDS], *["..."] * (len(shown) > _MOST_WORDS)), False)


def reads_as_answer(file: File, strictly: bool = False) -> bool:
    """As a program or a log does not. `strictly`, it must hold nothing but values and labels."""
    try:
        text = _PART.sub(" ", _TIME_OR_HEADING.sub(" ", labelled := text_of(file)))
    except PuzzleError:
        return False
    value = "(?:{})".format("|".join(kind.value for kind in registry.PUZZLES))
    if re.search(r"\w", text) and not re.search(r"\w", re.sub(f"(?i){value}", "", text)):
        return True
    ends_a_line = re.search(rf"(?im)(?<![\w.-]){value}\W*$", text) or _PART.search(labelled)
    is_short = len(re.findall(rf"(?i)(?<!\w){value}", text)) <= 4
    has_label = bool(re.search("(?i)answer|[:=]", text))
    is_clear = has_label and any(parse(labelled, kind.name).is_clear for kind in registry.PUZZLES)
    return not strictly and (len(text.split()) == 1 or is_clear or bool(ends_a_line and is_short))
