"""What judging finds. `documents.py` turns these types into JSON and back."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, ClassVar, Literal

import solver
from solver.puzzles import AnswerForm, registry
from solver.results.summary import Summary

Verdict = Literal["correct", "wrong", "unchecked", "missing"]
Grade = Verdict | Literal["solved", "rejected"]

_NO_PUZZLE_FOUND = ("empty", "not_text", "unknown_puzzle", "too_large", "bad_archive", "unreadable")


@dataclass(frozen=True)
class Source:
    name: str
    archive: str | None = None
    bucket: str | None = None
    key: str | None = None
    version_id: str | None = None
    size: int | None = None
    sha256: str | None = None
    etag: str | None = None  # only for an upload that has no version id
    uploaded_at: str | None = None  # in a report, and for an upload that has no version id

    @property
    def path(self) -> str:
        return f"{self.archive}/{self.name}" if self.archive else self.name


@dataclass(frozen=True)
class Error:
    code: str
    message: str
    line: int | None = None
    column: int | None = None

    @classmethod
    def of(cls, error: solver.PuzzleError) -> "Error":
        return cls(error.code, error.message, error.line, error.column)

    @property
    def is_about_a_puzzle(self) -> bool:
        """Says whether the file holds a puzzle, though one that got no answer."""
        return self.code not in _NO_PUZZLE_FOUND

    def __str__(self) -> str:
        return str(solver.PuzzleError(self.code, self.message, self.line, self.column))


@dataclass(frozen=True)
class AnswerFile:
    name: str
    verdict: Verdict


@dataclass(frozen=True)
class Solved:
    status: ClassVar[Literal["solved"]] = "solved"
    error: ClassVar[None] = None
    source: Source
    puzzle: str
    answer: str
    details: Mapping[str, Any]
    notes: tuple[str, ...] = ()
    expected: tuple[str, ...] | None = None  # what the answer file says
    verdict: Verdict | None = None
    wrong_parts: tuple[int, ...] = ()
    answer_files: tuple[AnswerFile, ...] = ()
    hand_in: str | None = None
    solver_version: str = field(default_factory=registry.version)
    reason: str | None = None  # why an answer is unchecked, or where a long one is wrong
    missing_parts: tuple[int, ...] = ()  # those that are required, and were left out
    unpaired: tuple[str, ...] = ()  # answer files that fit no one puzzle, and may be its own
    answer_form: AnswerForm | None = None  # only for a type that a package adds

    @property
    def grade(self) -> Grade:
        return self.verdict or "solved"

    @property
    def form(self) -> AnswerForm | None:
        """Gives the form of its answers, which is unknown only for a type of a later release."""
        if self.answer_form:
            return self.answer_form
        puzzle_type = registry.find(self.puzzle)
        return puzzle_type.answer_form if puzzle_type else None

    @property
    def parts(self) -> tuple[str, ...]:
        form = self.form
        return form.parts_of(self.answer, self.details) if form else (self.answer,)

    def verdict_on(self, part: int) -> Verdict | None:
        """Gives one part's verdict, or None if the answer file leaves that part out."""
        if self.verdict == "wrong" and not self.wrong_parts:  # empty or, before 0.4.0, unclear
            return "wrong"
        said = self.expected or ()
        if part > len(said) or not said[part - 1]:
            return None
        return "wrong" if part in self.wrong_parts else "correct"


@dataclass(frozen=True)
class Rejected:
    status: ClassVar[Literal["rejected"]] = "rejected"
    answer: ClassVar[None] = None
    verdict: ClassVar[None] = None
    grade: ClassVar[Grade] = "rejected"
    source: Source
    error: Error
    notes: tuple[str, ...] = ()
    hand_in: str | None = None
    solver_version: str = field(default_factory=registry.version)
    unpaired: tuple[str, ...] = ()


Result = Solved | Rejected


def is_failure(result: Result) -> bool:
    return result.grade not in ("solved", "correct")


def _unpaired_in(results: Iterable[Result]) -> set[str]:
    return {name for result in results for name in result.unpaired}


def failures_first(results: Iterable[Result]) -> list[Result]:
    return sorted(results, key=lambda result: (not is_failure(result), result.hand_in or ""))


@dataclass(frozen=True, order=True)
class Skipped:
    """A file that is no puzzle, or an answer file that was not used."""

    name: str
    reason: str
    unchecked: bool = False  # it may hold a wrong answer

    @property
    def path(self) -> str:
        return self.name


@dataclass(frozen=True)
class NoResult:
    """Something that should have a result and has none."""

    name: str
    reason: str


@dataclass(frozen=True)
class Report:
    results: tuple[Result, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    no_result: tuple[NoResult, ...] = ()

    @classmethod
    def of(cls, document: "Document") -> "Report":
        if not isinstance(document, Archive):
            return cls((document,))
        inside = f"{document.source.name}/"
        skipped = tuple(replace(entry, name=inside + entry.name) for entry in document.skipped)
        results = []
        for member in document.members:
            if member.unpaired:
                member = replace(member, unpaired=tuple(inside + name for name in member.unpaired))
            results.append(member)
        return cls(tuple(results), skipped)

    @classmethod
    def join(cls, reports: Iterable["Report"]) -> "Report":
        parts = list(reports)
        return cls(
            tuple(chain.from_iterable(part.results for part in parts)),
            tuple(chain.from_iterable(part.skipped for part in parts)),
            tuple(chain.from_iterable(part.no_result for part in parts)),
        )

    def __add__(self, other: "Report") -> "Report":
        return Report.join((self, other))

    def abridged(self, most: int) -> "Report":
        """Keeps at most so many of each kind of entry, with the failures first."""
        skipped = sorted(self.skipped, key=lambda entry: not entry.unchecked)
        results = failures_first(self.results)
        return Report(tuple(results[:most]), tuple(skipped[:most]), self.no_result[:most])

    @property
    def entries(self) -> int:
        return len(self.results) + len(self.skipped) + len(self.no_result)

    @property
    def has_failures(self) -> bool:
        if any(is_failure(result) for result in self.results):
            return True
        return any(entry.unchecked for entry in self.skipped)

    @property
    def unchecked_files(self) -> list[Skipped]:
        return [entry for entry in self.skipped if entry.unchecked]

    def unchecked_in_no_result(self) -> list[Skipped]:
        """Lists the unchecked files that no result names, such as a wrong answer key."""
        named = _unpaired_in(self.results)
        return [entry for entry in self.unchecked_files if entry.name not in named]

    def summary(self) -> Summary:
        grades = Counter(result.grade for result in self.results)
        # An unpaired answer that made its puzzle unchecked is not counted a second time.
        counted = _unpaired_in(result for result in self.results if result.verdict == "unchecked")
        unchecked_files = sum(entry.name not in counted for entry in self.unchecked_files)
        return Summary(
            solved=len(self.results) - grades["rejected"],
            rejected=grades["rejected"],
            correct=grades["correct"],
            wrong=grades["wrong"],
            missing=grades["missing"],
            unchecked=grades["unchecked"] + unchecked_files,
            skipped=len(self.skipped) - unchecked_files,
            unchecked_members=grades["unchecked"],
        )


@dataclass(frozen=True)
class Archive:
    status: ClassVar[Literal["archive"]] = "archive"
    answer: ClassVar[None] = None
    error: ClassVar[None] = None
    source: Source
    members: tuple[Result, ...]
    skipped: tuple[Skipped, ...]
    solver_version: str = field(default_factory=registry.version)

    @property
    def report(self) -> Report:
        return Report(self.members, self.skipped)

    @property
    def summary(self) -> dict[str, int]:
        return self.report.summary().as_stored()


Document = Result | Archive  # what one upload gets
