"""Whether a file is a puzzle or an answer, and which case it belongs to.

    input/input01.txt      Output/OUTPUT01.TXT      01.a

Each of these is case `1`, once the words for "input" and "answer" are taken out.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from enum import Enum, auto

from solver import PuzzleError
from solver.files import ARCHIVE_ENDING, File, suffix
from solver.files.limits import MAX_PUZZLE_BYTES
from solver.judging import answers
from solver.puzzles import detection, registry
from solver.puzzles.puzzle_type import PuzzleType
from solver.reading.text import Text


def _words(long: str, short: str, endings: str) -> str:
    """A long word counts anywhere, a short one between non-letters, an ending only as such."""
    return rf"{long}|(?<![^\W\d_])(?:{short})(?![^\W\d_])|(?<=\.)(?:{endings})(?![^.])"


_INPUT = _words("inputs?", r"in|inp|stdin|indata|i(?=\.\d+$)", "dat")
_LONG_ANSWER_WORDS = ("outputs", "output", "answers", "answer", "expected")
_SHORT_ANSWER_WORDS = (
    "ans",
    "out",
    "stdout",
    "sol",
    "solutions",
    "solution",
    "results",
    "result",
    "utdata",
)
# A file with one of these endings is an answer file, whatever it holds.
ANSWER_ENDINGS = (*_LONG_ANSWER_WORDS, *_SHORT_ANSWER_WORDS, "a", "ok", "exp", "res")
_ANSWER = _words(
    "|".join(_LONG_ANSWER_WORDS),
    "|".join(_SHORT_ANSWER_WORDS) + r"|o(?=\.\d+$)",
    "|".join(ANSWER_ENDINGS),
)
_ANY_INPUT, _ANY_ANSWER = re.compile(_INPUT), re.compile(_ANSWER)
_NOT_OF_THE_CASE = re.compile(rf"{ARCHIVE_ENDING}(?=/)|\.txt(?![^.])|{_INPUT}|{_ANSWER}")
_ANY_FOLDER_OF_CASES = re.compile(r"(?<![^/])(?:tests?|cases|puzzles|data)/")
_WORD_STARTS = re.compile(r"(?<=[a-z])(?=(?:In|Out|Ans|Sol|Result|Solution)s?(?![a-z]))")
_SPACING = re.compile(r"[ ._-]+")
_NUMBER = re.compile(r"0*([0-9]+)")
_SOURCE_ENDING = re.compile(
    r"\.(?:py|c|cc|cpp|h|hpp|cs|java|kt|scala|js|mjs|ts|go|rs|rb|php|pl|lua|hs|ml|jl|r|swift|sh|bat"
    r"|toml|cfg|ini|lock|mod|properties|gradle)"
)
_DOCUMENT_ENDINGS = (".rtf", ".doc", ".docx", ".odt", ".pages", ".pdf")
_SURELY_AN_ANSWER = re.compile(_words("output|answer", "out|ans|utdata", "out|ans"))
_NUMBERED = re.compile(r"\.\d+[a-z]?")


class Role(Enum):
    PUZZLE = auto()
    ANSWER = auto()
    OTHER = auto()
    PLAIN = auto()  # `7.txt`: a puzzle, unless it answers one of the same name
    # These two are for the content to settle.
    PUZZLE_OR_ANSWER = auto()
    PUZZLE_OR_OTHER = auto()


def role(path: str) -> Role:
    """By the file's own name alone, since a folder may be named for a person."""
    plain = _plain(path.rpartition("/")[2])
    ending = suffix(plain)
    if ending == ".in" or plain.endswith(".in.txt"):
        return Role.PUZZLE
    if ending in ("", ".txt"):
        if _ANY_ANSWER.search(plain):
            return Role.PUZZLE_OR_ANSWER
        return Role.PUZZLE_OR_OTHER if path.lower().endswith(".gz") else Role.PLAIN
    # What tells is the ending or, as in `task.out.1`, the rest of the name.
    telling = plain if _NUMBERED.fullmatch(ending) else ending
    if _ANY_ANSWER.search(telling) and (telling != ending or _is_one_word(ending)):
        return Role.ANSWER
    return Role.PUZZLE_OR_OTHER if _ANY_INPUT.search(telling) else Role.OTHER


def role_of(file: File) -> Role:
    named = Role.PUZZLE if file.always_judged else role(file.name)
    if named is Role.PUZZLE_OR_ANSWER:
        return Role.PUZZLE if holds_a_puzzle(file) else Role.ANSWER
    if named is Role.PUZZLE_OR_OTHER:
        return Role.PUZZLE if holds_a_puzzle(file, registry.types()) else Role.OTHER
    owners = registry.owners_of(file.name) if named is Role.OTHER else []
    return Role.PUZZLE if owners and holds_a_puzzle(file, owners) else named


def sort_out(files: Sequence[File]) -> dict[File, Role]:
    """Makes each file a puzzle, an answer or neither, in the light of the files around it."""
    found = {file: role_of(file) for file in files}
    found |= dict.fromkeys(_plainly_named_answers(found), Role.ANSWER)
    found |= dict.fromkeys(_answers_that_echo(found), Role.ANSWER)
    plain = [file for file in files if found[file] is Role.PLAIN]
    return found | dict.fromkeys(plain, Role.PUZZLE)


def _plainly_named_answers(found: Mapping[File, Role]) -> list[File]:
    """`out/7.txt` is an answer if it holds no puzzle, and `in/7.txt` holds one."""
    if Role.PLAIN not in found.values():
        return []
    names = {file: case_name(file.path) for file in _maybe_puzzles(found)}
    counts = Counter(names.values())
    twins = [file for file in names if counts[names[file]] > 1]
    puzzles = {file for file in twins if found[file] is Role.PUZZLE or holds_a_puzzle(file)}
    case_names = {names[file] for file in puzzles}
    return [file for file in twins if file not in puzzles and names[file] in case_names]


def _answers_that_echo(found: Mapping[File, Role]) -> list[File]:
    """`output1.txt` is an answer beside `1.in`, even if it repeats the puzzle."""
    puzzles = _maybe_puzzles(found)
    echoes = {file for file in puzzles if role(file.name) is Role.PUZZLE_OR_ANSWER}
    if not echoes:
        return []
    case_names = {case_name(file.path) for file in puzzles if file not in echoes}
    return [file for file in echoes if case_name(file.path) in case_names]


def _maybe_puzzles(found: Mapping[File, Role]) -> list[File]:
    return [file for file in found if found[file] in (Role.PUZZLE, Role.PLAIN)]


def holds_a_puzzle(file: File, types: Sequence[PuzzleType] = ()) -> bool:
    """With or without mistakes. One that cannot be read counts, so that it gets a result."""
    try:
        text = detection.read(file.load(min(file.size, MAX_PUZZLE_BYTES)))
    except PuzzleError as error:
        return error.code not in ("empty", "not_text", "unknown_puzzle")
    except OSError:
        return True
    if types:
        return _is_claimed(text, types)
    if _is_claimed(text, registry.BUILT_IN):
        return True
    # An added type that claims too much must not make puzzles of other puzzles' answers.
    return _is_claimed(text, registry.added()) and not answers.is_clear_answer(file)


def _is_claimed(text: Text, types: Sequence[PuzzleType]) -> bool:
    confidences = (detection.confidence_in(kind, text) for kind in types)
    return any(found for found in confidences if not isinstance(found, PuzzleError))


def case_name(path: str) -> tuple[str, ...]:
    """The path's folders and name, without the words for "input" and "answer"."""
    path = stem(path) if registry.owners_of(path) else path
    bare = _SPACING.sub(" ", _NOT_OF_THE_CASE.sub(" ", _ANY_FOLDER_OF_CASES.sub("", _plain(path))))
    by_value = _NUMBER.sub(r" \1 ", bare)
    return tuple(filter(None, (" ".join(part.split()) for part in by_value.split("/"))))


def last_name(path: str) -> str:
    """Gives `1` for both `tests/input01.txt` and `1/output.txt`."""
    return "".join(case_name(path)[-1:])


def is_source_code(path: str) -> bool:
    """Says whether it is named as a program or its settings, where `part1 = 0` is no answer."""
    return _SOURCE_ENDING.fullmatch(suffix(path).lower()) is not None


def is_answer_in_a_document(path: str) -> bool:
    """`1.out.rtf` and `answers.docx` are. `solution.pdf` is more likely an explanation."""
    name = _plain(path.rpartition("/")[2])
    return name.endswith(_DOCUMENT_ENDINGS) and _SURELY_AN_ANSWER.search(name) is not None


def is_ans(path: str) -> bool:
    return _plain(path).endswith((".ans", ".ans.txt"))


def stem(path: str) -> str:
    return path.removesuffix(suffix(path))


def _is_one_word(ending: str) -> bool:
    return not _ANY_ANSWER.sub("", ending).strip("._-0123456789 ()")


def _plain(path: str) -> str:
    spaced = _WORD_STARTS.sub(" ", unicodedata.normalize("NFC", path))
    return spaced.casefold().removesuffix(".gz")
