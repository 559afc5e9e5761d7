"""What an answer says, if that is certain. Answer files, `check` and the page all read here.

The lines must all be bare values, or all be numbered, or be one labelled value. Any other line
could be a further answer or the lack of one, and so makes the whole answer unclear. There are two
exceptions: lines may stand above the numbered ones, and if those give each of several parts, the
other lines cannot matter.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from solver import PuzzleError
from solver.files import File
from solver.files.limits import MAX_ANSWER_BYTES
from solver.judging.answers.lines import Form, Line, lines_of, numbers_in, values_in
from solver.puzzles import registry
from solver.reading import ENOUGH_TO_TELL_A_FORMAT, decode_text, plain_characters

A_PROGRAM = "a program, and no answer"

_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_WORD_FOR_ANSWER = re.compile(
    r"(?i)\b(?:ans|answers?|out|output|stdout|expected|sol|solutions?|results?|resultat|utdata|svar"
    r"|vastaus|antwort|antwoord|réponse|respuesta|resposta|risposta|odpowiedź|ответ)\b"
)
# Those of Linux, Windows, and macOS for one kind of processor and for several.
_STARTS_OF_PROGRAMS = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


class Answer(NamedTuple):
    values: tuple[str, ...]  # by part, with "" for a part that is left out
    lines: tuple[Line, ...] = ()  # those that gave the values
    passed_over: tuple[Line, ...] = ()

    @property
    def is_one_unnumbered_value(self) -> bool:
        return len(self.values) == 1 and self.lines[0].form is not Form.NUMBERED


class Unclear(NamedTuple):
    line: str
    why: str  # completes a sentence about that line


def answer_text(file: File) -> str:
    """Raises PuzzleError if the file is not text, or too long for an answer."""
    return plain_answer(file.load(ENOUGH_TO_TELL_A_FORMAT))


def plain_answer(data: bytes | str) -> str:
    """Gives the text without colours and look-alike characters, or raises as `text_of` does."""
    text = decode_text(data)
    if len(text) > MAX_ANSWER_BYTES:
        raise PuzzleError("too_large", "It is over the limit of 1 KiB for an answer. Shorten it.")
    return plain_characters(_COLOUR.sub("", text))


def read_answer(text: str, value: str, parts: int) -> Answer | Unclear:
    """`value` is the pattern of one answer. An empty text has no values, and is clear."""
    lines = _with_headings_joined(list(lines_of(text, value, parts)))
    if not lines and text.strip():
        return Unclear(text.strip().partition("\n")[0], "has no value")
    if any(line.form is Form.NUMBERED for line in lines):
        return _read_numbered(lines, value, parts)
    return _read_unnumbered(lines, parts)


def reads_as_answer(file: File) -> bool:
    """Says whether it has numbered parts, or is bare values, or is one value called an answer."""
    try:
        text = answer_text(file)
    except PuzzleError:
        return False
    for kind in registry.with_telling_answers():
        parts = len(kind.part_numbers)
        lines = _with_headings_joined(list(lines_of(text, kind.value, parts)))
        if any(line.form is Form.NUMBERED for line in lines):
            return True
        is_clear = lines and isinstance(_read_unnumbered(lines, parts), Answer)
        if is_clear and all(map(_is_given_as_the_answer, lines)):
            return True
    return False


def is_a_program(file: File) -> bool:
    """`a.out` and `solution` may be. Any other such file that is no text may hide an answer."""
    try:
        start = file.load(16)
    except PuzzleError:
        return False
    return start.startswith(_STARTS_OF_PROGRAMS) and b"\0" in start


def is_one_plain_answer(text: str) -> bool:
    """Says whether it is one value, alone or after a word for "answer", as in `Answer: 7`."""
    *label, _ = re.split(r"(?:[-=]>|[\s:=])+", text.strip())
    return not label or _WORD_FOR_ANSWER.fullmatch(" ".join(label)) is not None


def _is_given_as_the_answer(line: Line) -> bool:
    """`238` and `Answer: 238` are, and `Class: 7` is not."""
    if line.form is Form.LABELLED:
        return _WORD_FOR_ANSWER.search(line.label) is not None
    return line.form is Form.BARE


def _with_headings_joined(lines: Sequence[Line]) -> list[Line]:
    """Makes one numbered line of `Part 1` and the `238` below it."""
    joined: list[Line] = []
    for line in lines:
        heading = joined[-1] if joined and joined[-1].form is Form.HEADING else None
        if heading and line.form in (Form.BARE, Form.LABELLED) and len(line.values) == 1:
            text = f"{heading.text} {line.text}"
            joined[-1] = Line(text, Form.NUMBERED, line.values, heading.parts, heading.label)
        elif heading and line.form is Form.NUMBERED and line.parts == heading.parts:
            joined[-1] = line
        else:
            joined.append(line)
    return joined


def _read_unnumbered(lines: Sequence[Line], parts: int) -> Answer | Unclear:
    for line in lines:
        if not line.values:
            return Unclear(line.text, "is not in a form that can be read")
    values: list[str] = []
    for line in lines:
        if line.form is Form.LABELLED and len(lines) > 1:
            return Unclear(line.text, "is one of several answers, and has no part's number")
        values += line.values
        if len(values) > parts:
            return Unclear(line.text, "has more values than the puzzle has parts")
    return Answer(tuple(values), tuple(lines))


def _read_numbered(lines: Sequence[Line], value: str, parts: int) -> Answer | Unclear:
    numbered = tuple(line for line in lines if line.form is Form.NUMBERED)
    said: dict[int, str] = {}
    for line in numbered:
        for part, given in zip(line.parts, line.values, strict=True):
            if said.setdefault(part, given) != given:
                return Unclear(line.text, f"gives part {part} a second value")

    above = lines[: lines.index(numbered[0])]
    others = tuple(line for line in lines if line.form is not Form.NUMBERED)
    unclear = [line for line in above if _may_give_a_part(line, numbered[0], said, value)]
    unclear += others[len(above) :]
    has_every_part = parts > 1 and len(said) == parts
    if unclear and not has_every_part:
        return Unclear(unclear[0].text, "may be a further answer, or the lack of one")
    values = tuple(said.get(part, "") for part in range(1, max(said) + 1))
    return Answer(values, numbered, others)


def _may_give_a_part(line: Line, first_numbered: Line, said: Mapping[int, str], value: str) -> bool:
    """Takes a line above the numbered ones, such as `The answer is 17` or `Part 2: about 17`."""
    values = values_in(line.text, value)
    if line.form is Form.OTHER and not values:
        return False
    if 1 not in said or first_word(line) == first_word(first_numbered):
        return True
    if line.form is Form.BARE or _WORD_FOR_ANSWER.search(line.text):
        return any(each != said[1] for each in values)
    label, _, rest = line.text.replace("=", ":").partition(":")
    if values_in(rest, value) and numbers_in(label) in ([1], [2], [3]):
        return True
    return any(int(part) not in said for part in re.findall(r"(?i)\bpart *(\d)\b", line.text))


def first_word(line: Line) -> str:
    return re.split(r"[\W\d]", re.sub(r"^\W+", "", line.text), maxsplit=1)[0].casefold()
