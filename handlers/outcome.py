"""How one upload ended, for the log and the reply."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from puzzledrop.store import Upload, result_key
from solver.model import SOLVERS_FAULTS
from solver.results import Archive, Document, Report, Solved, Source


class Status(StrEnum):
    SOLVED = "solved"
    REJECTED = "rejected"
    ARCHIVE = "archive"
    UNCHANGED = "unchanged"
    GONE = "gone"
    FOLDER = "folder"
    CLASH = "clash"
    NOT_FOUND_YET = "not_found_yet"
    FAILED = "failed"


@dataclass(frozen=True)
class Outcome:
    upload: Upload
    status: Status
    error: Exception | None = None  # with one, the upload goes back to the queue
    source: Source | None = None  # the version that was read, which may be newer than the event's
    puzzle_type: str | None = None
    solved: int = 0
    rejected: int = 0
    internal_errors: tuple[str, ...] = ()  # a message for each file that met a bug or ran too long
    gist: str = ""  # the answer, the error's code, or an archive's counts
    seconds: float = 0

    @classmethod
    def of_writing(cls, upload: Upload, document: Document) -> "Outcome":
        report = Report.of(document)
        summary = report.summary()
        return cls(
            upload,
            Status(document.status),
            source=document.source,
            puzzle_type=document.puzzle if isinstance(document, Solved) else None,
            solved=summary.solved,
            rejected=summary.rejected,
            internal_errors=_internal_errors(report),
            gist=_gist(document),
        )

    def reply(self) -> dict[str, Any]:
        key = self.upload.key
        has_no_result = self.status in (Status.GONE, Status.FOLDER, Status.CLASH)
        written = None if has_no_result else result_key(key)
        return {"key": key, "outcome": self.status.value, "result_key": written}


def _internal_errors(report: Report) -> tuple[str, ...]:
    return tuple(
        f"{result.source.name}: {result.error.message}"
        for result in report.results
        if result.error and result.error.code in SOLVERS_FAULTS
    )


def _gist(document: Document) -> str:
    if isinstance(document, Archive):
        return str(document.report.summary())
    if isinstance(document, Solved):
        return document.answer
    return document.error.code
