"""Whether a file is a puzzle or an answer, and which case it belongs to.

    input/input01.txt      Output/OUTPUT01.TXT      01.a

Each of these is case `1`, once the words for "input" and "answer" are taken out.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto

from solver import PuzzleError
from solver.files import ARCHIVE_ENDING, Entry, File, suffix
from solver.files.limits import MAX_ANSWER_BYTES, largest_puzzle
from solver.judging.answers import reads_as_answer
from solver.model import TIME_LIMIT
from solver.puzzles import (
    NoTimeLeft,
    PuzzleType,
    confidence_in,
    isolated,
    read_puzzle_text,
    registry,
)
from solver.reading import Text


def _words(long: str, short: str, endings: str) -> str:
    """A long word counts anywhere, a short one between non-letters, an ending only as such."""
    return rf"{long}|(?<![^\W\d_])(?:{short})(?![^\W\d_])|(?<=\.)(?:{endings})(?![^.])"


_INPUT = _words("inputs?", r"in|inp|stdin|indata|i(?=\.\d+$)", "dat")
_LONG_ANSWER_WORDS = "outputs|output|answers|answer|expected"
_SHORT_ANSWER_WORDS = "ans|out|stdout|sol|solutions|solution|results|result|utdata"
# A file with one of these endings is an answer file, whatever it holds.
ANSWER_ENDINGS = f"{_LONG_ANSWER_WORDS}|{_SHORT_ANSWER_WORDS}|a|ok|exp|res".split("|")
_ANSWER = _words(
    _LONG_ANSWER_WORDS, rf"{_SHORT_ANSWER_WORDS}|o(?=\.\d+$)", "|".join(ANSWER_ENDINGS)
)
_ANY_INPUT, _ANY_ANSWER = re.compile(_INPUT), re.compile(_ANSWER)
_NOT_OF_THE_CASE = re.compile(rf"{ARCHIVE_ENDING}(?=/)|\.txt(?![^.])|{_INPUT}|{_ANSWER}")
_ANY_FOLDER_OF_CASES = re.compile(r"(?<![^/])(?:tests?|cases|puzzles|data)/")
_WORD_STARTS = re.compile(r"(?<=[a-z])(?=(?:In|Out|Ans|Sol|Result|Solution)s?(?![a-z]))")
_SPACING = re.compile(r"[ ._-]+")
_NUMBER = re.compile(r"0*([0-9]+)")
_SOURCE_ENDING = re.compile(
    r"\.(?:py|c|cc|cpp|h|hpp|cs|java|kt|scala|js|mjs|ts|go|rs|rb|php|pl|lua|hs|ml|jl|r|swift|sh|bat"
    r"|toml|ya?ml|cfg|ini|lock|mod|properties|gradle)"
)
_NOTE = re.compile(
    r"(?:read ?me|notes?|todo|licen[cs]e|copying|authors|changelog|requirements|makefile"
    r"|cmakelists|dockerfile)(?:\.txt|\.md)?"
)
_SURELY_AN_ANSWER = re.compile(_words("output|answer", "out|ans|utdata", "out|ans"))
_MOST_BYTES_OF_A_STRAY = 4 * MAX_ANSWER_BYTES  # an answer's limit is in characters
_NUMBERED = re.compile(r"\.\d+[a-z]?")


class Role(Enum):
    PUZZLE = auto()
    ANSWER = auto()
    OTHER = auto()
    PLAIN = auto()  # `7.txt`: a puzzle, unless it answers one of the same name
    # These two are for the content to settle.
    PUZZLE_OR_ANSWER = auto()
    PUZZLE_OR_OTHER = auto()


def role_by_name(path: str) -> Role:
    """By the file's own name alone, since a folder may be named for a person."""
    plain = _plain(path.rpartition("/")[2])
    ending = suffix(plain)
    if ending == ".in" or plain.endswith(".in.txt"):
        return Role.PUZZLE
    if ending in ("", ".txt"):
        if _ANY_ANSWER.search(plain):
            return Role.PUZZLE_OR_ANSWER
        may_be_clutter = path.lower().endswith(".gz") or _NOTE.fullmatch(plain)
        return Role.PUZZLE_OR_OTHER if may_be_clutter else Role.PLAIN
    # What tells is the ending or, as in `task.out.1`, the rest of the name.
    telling = plain if _NUMBERED.fullmatch(ending) else ending
    if _ANY_ANSWER.search(telling) and (telling != ending or _is_one_word(ending)):
        return Role.ANSWER
    return Role.PUZZLE_OR_OTHER if _ANY_INPUT.search(telling) else Role.OTHER


def role_of(file: File) -> Role:
    named = Role.PUZZLE if file.always_judged else role_by_name(file.name)
    if named is Role.PUZZLE_OR_ANSWER:
        return Role.PUZZLE if holds_a_puzzle(file) else Role.ANSWER
    if named is Role.PUZZLE_OR_OTHER:
        # Only its name can tell that `task.in.3` is the input of a type with no detector.
        is_named_as_input = _ANY_INPUT.search(_plain(file.name).rpartition("/")[2])
        if is_named_as_input and _has_no_detector(registry.added()):
            return Role.PUZZLE
        return Role.PUZZLE if holds_a_puzzle(file, registry.types()) else Role.OTHER
    owners = registry.owners_of(file.name) if named is Role.OTHER else []
    if owners and (_has_no_detector(owners) or holds_a_puzzle(file, owners)):
        return Role.PUZZLE
    return named


def _has_no_detector(types: Sequence[PuzzleType]) -> bool:
    return any(kind.confidence is None for kind in types)


def as_chosen(entry: Entry) -> Entry:
    """A file that was chosen among several is judged, unless it is an answer, a note or source."""
    if not isinstance(entry, File) or role_of(entry) is not Role.OTHER:
        return entry
    if is_clutter(entry.name) or is_answer_in_another_format(entry.name):
        return replace(entry, always_judged=holds_a_puzzle(entry))
    return replace(entry, always_judged=not is_stray_answer(entry))


def sort_out(names: Mapping[File, str]) -> dict[File, Role]:
    """Makes each file a puzzle, an answer or neither, in the light of the files around it.

    Beside a puzzle of the same case name, `out/7.txt` is an answer if it holds no puzzle, and
    `output7.txt` is one even if it repeats the puzzle.
    """
    found = {file: role_of(file) for file in names}
    maybe_puzzles = [file for file in names if found[file] in (Role.PUZZLE, Role.PLAIN)]
    echoes = {file for file in maybe_puzzles if role_by_name(file.name) is Role.PUZZLE_OR_ANSWER}
    if not echoes and Role.PLAIN not in found.values():
        return found

    namesakes = defaultdict(list)
    for file in maybe_puzzles:
        namesakes[case_name(names[file])].append(file)
    found |= dict.fromkeys(maybe_puzzles, Role.PUZZLE)
    for twins in namesakes.values():
        if len(twins) > 1:
            puzzles = {file for file in twins if file not in echoes and _is_surely_a_puzzle(file)}
            puzzles = puzzles or echoes.intersection(twins) or _outside_answer_folders(twins, names)
            found |= {file: Role.ANSWER for file in twins if file not in puzzles}
    return found


def _outside_answer_folders(twins: list[File], names: Mapping[File, str]) -> set[File]:
    """Where no type recognises either, `out/7.txt` is still the answer to `in/7.txt`."""
    return {file for file in twins if not _ANY_ANSWER.search(_plain(names[file]))} or set(twins)


def is_named_as_no_puzzle(path: str) -> bool:
    """Says whether it has the name of an answer, a note, or anything else but an input."""
    role = role_by_name(path)
    if role is Role.OTHER:
        return not registry.owners_of(path)
    return role in (Role.ANSWER, Role.PUZZLE_OR_ANSWER) or is_clutter(path)


def is_clutter(path: str) -> bool:
    """Says whether it has the name of a note, source code or settings."""
    is_a_note = _NOTE.fullmatch(_plain(path).rpartition("/")[2]) is not None
    return is_a_note or _is_source_code(path)


def _is_surely_a_puzzle(file: File) -> bool:
    return role_of(file) is Role.PUZZLE or holds_a_puzzle(file)


def may_be_stray_answer(file: File) -> bool:
    """Looks only at its name and size. In source code or settings, `part1 = 0` is no answer."""
    return file.size <= _MOST_BYTES_OF_A_STRAY and not _is_source_code(file.name)


def is_stray_answer(file: File) -> bool:
    """Says whether a file that is not named as an answer is one all the same."""
    try:
        return may_be_stray_answer(file) and reads_as_answer(file) and not holds_a_puzzle(file)
    except OSError:  # nothing says that it is an answer
        return False


def holds_a_puzzle(file: File, types: Sequence[PuzzleType] = ()) -> bool:
    """With or without mistakes. One that cannot be read counts, so that it gets a result."""
    try:
        text = read_puzzle_text(file.load(min(file.size, largest_puzzle())))
    except PuzzleError as error:
        return error.code not in ("empty", "not_text", "unknown_puzzle")
    except OSError:
        return True
    if types:
        return _is_claimed(text, types, file.name)
    if _is_claimed(text, registry.BUILT_IN, file.name):
        return True
    # An added type that claims too much must not make puzzles of other puzzles' answers.
    added = registry.added()
    return bool(added) and not reads_as_answer(file) and _is_claimed(text, added, file.name)


def _is_claimed(text: Text, types: Sequence[PuzzleType], name: str) -> bool:
    try:
        with isolated():
            return any(_claims(kind, text, name) for kind in types)
    except NoTimeLeft:
        return True


def _claims(kind: PuzzleType, text: Text, name: str) -> bool:
    """A file counts if the type hangs on it, or has its ending and fails. So it gets a result."""
    found = confidence_in(kind, text)
    if isinstance(found, PuzzleError):
        return found.code == TIME_LIMIT or kind in registry.owners_of(name)
    return bool(found)


def case_name(path: str) -> tuple[str, ...]:
    """The path's folders and name, without the words for "input" and "answer"."""
    path = stem(path) if registry.owners_of(path) else path
    bare = _SPACING.sub(" ", _NOT_OF_THE_CASE.sub(" ", _ANY_FOLDER_OF_CASES.sub("", _plain(path))))
    by_value = _NUMBER.sub(r" \1 ", bare)
    return tuple(filter(None, (" ".join(part.split()) for part in by_value.split("/"))))


def last_name(path: str) -> str:
    """Gives `1` for both `tests/input01.txt` and `1/output.txt`."""
    return "".join(case_name(path)[-1:])


def is_only_a_word_for_answer(path: str) -> bool:
    return not case_name(path.rpartition("/")[2])


def _is_source_code(path: str) -> bool:
    return _SOURCE_ENDING.fullmatch(suffix(path).lower()) is not None


def is_answer_in_another_format(path: str) -> bool:
    """`1.out.rtf` and `answers.csv` are. `solution.pdf` and `answer.py` more likely are not."""
    name = _plain(path.rpartition("/")[2])
    is_code = _is_source_code(name) and not name.endswith((".yaml", ".yml"))
    return not is_code and _SURELY_AN_ANSWER.search(name) is not None


def is_ans(path: str) -> bool:
    return _plain(path).endswith((".ans", ".ans.txt"))


def stem(path: str) -> str:
    return path.removesuffix(suffix(path))


def _is_one_word(ending: str) -> bool:
    return not _ANY_ANSWER.sub("", ending).strip("._-0123456789 ()")


def _plain(path: str) -> str:
    spaced = _WORD_STARTS.sub(" ", unicodedata.normalize("NFC", path))
    return spaced.casefold().removesuffix(".gz")
