"""The frozen types that judging gives, and their JSON."""

from solver.results import documents
from solver.results.model import (
    AnswerFile,
    Archive,
    Document,
    Error,
    Grade,
    NoResult,
    Rejected,
    Report,
    Result,
    Skipped,
    Solved,
    Source,
    Verdict,
    failures_first,
    is_failure,
)
from solver.results.summary import Summary

__all__ = [
    "AnswerFile",
    "Archive",
    "Document",
    "Error",
    "Grade",
    "NoResult",
    "Rejected",
    "Report",
    "Result",
    "Skipped",
    "Solved",
    "Source",
    "Summary",
    "Verdict",
    "documents",
    "failures_first",
    "is_failure",
]
