"""How one upload ended, for the log and the reply."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from handlers.events import Upload
from handlers.result_store import result_key
from solver.results import Archive, Document, Report, Solved


class Status(StrEnum):
    SOLVED = "solved"
    REJECTED = "rejected"
    ARCHIVE = "archive"
    UNCHANGED = "unchanged"
    GONE = "gone"
    FOLDER = "folder"
    NOT_FOUND_YET = "not_found_yet"
    FAILED = "failed"


@dataclass(frozen=True)
class Outcome:
    upload: Upload
    status: Status
    error: Exception | None = None  # with one, the upload goes back to the queue
    puzzle_type: str | None = None
    solved: int = 0
    rejected: int = 0
    gist: str = ""  # the answer, the error's code, or an archive's counts
    seconds: float = 0

    @classmethod
    def of_writing(cls, upload: Upload, document: Document) -> "Outcome":
        summary = Report.of(document).summary()
        return cls(
            upload,
            Status(document.status),
            puzzle_type=document.puzzle if isinstance(document, Solved) else None,
            solved=summary.solved,
            rejected=summary.rejected,
            gist=_gist(document),
        )

    def reply(self) -> dict[str, Any]:
        key = self.upload.key
        written = None if self.status in (Status.GONE, Status.FOLDER) else result_key(key)
        return {"key": key, "outcome": self.status.value, "result_key": written}


def _gist(document: Document) -> str:
    if isinstance(document, Archive):
        return str(document.report.summary())
    if isinstance(document, Solved):
        return document.answer
    return document.error.code
