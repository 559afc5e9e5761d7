"""Which files of an archive or a folder are puzzles, and which hold their answers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from handlers.documents import Skipped

NO_INPUT = "an answer file with no input"
_PUZZLE_SUFFIXES = (".in", ".txt", "")


@dataclass(frozen=True)
class File:
    name: str
    size: int
    read: Callable[[], bytes]  # may raise PuzzleError


@dataclass(frozen=True)
class Case:
    puzzle: File
    answer: File | None


def sort_out(entries: Iterable[File | Skipped]) -> tuple[list[Case], list[Skipped]]:
    puzzles: list[File] = []
    answers: list[File] = []
    skipped: list[Skipped] = []
    for entry in sorted(entries, key=lambda entry: entry.name):
        if is_hidden(entry.name):
            continue
        if isinstance(entry, Skipped):
            skipped.append(entry)
        elif is_puzzle(entry.name):
            puzzles.append(entry)
        elif is_answer(entry.name):
            answers.append(entry)
        else:
            skipped.append(Skipped(entry.name, "not named .in or .txt"))

    answer_for = {stem(answer.name): answer for answer in answers}
    cases = [Case(puzzle, answer_for.get(stem(puzzle.name))) for puzzle in puzzles]
    used = {id(case.answer) for case in cases}
    for answer in answers:
        if id(answer) not in used:
            repeated = answer is not answer_for[stem(answer.name)]
            reason = "a later answer file has the same name" if repeated else NO_INPUT
            skipped.append(Skipped(answer.name, reason))
    return cases, skipped


def is_hidden(name: str) -> bool:
    return any(
        part == "__MACOSX" or (part.startswith(".") and part not in (".", ".."))
        for part in name.split("/")
    )


def is_puzzle(name: str) -> bool:
    return _suffix(name).lower() in _PUZZLE_SUFFIXES


def is_answer(name: str) -> bool:
    return _suffix(name).lower() == ".ans"


def stem(name: str) -> str:
    return name.removesuffix(_suffix(name))


def _suffix(name: str) -> str:
    _, dot, ending = name.rpartition(".")
    return dot + ending if dot and "/" not in ending else ""
