"""The phrases that the table and the web page share."""

from handlers import documents
from handlers.documents import Document
from puzzledrop.results import Results
from solver import PuzzleError


def answer(document: Document) -> str:
    """As many parts as the answer file has, or what stands in place of an answer."""
    if error := document.get("error"):
        return str(error["code"]) + (f", line {error['line']}" if error["line"] else "")
    listed = len(document.get("expected", []))
    return " ".join(documents.parts(document)[:listed]) or str(document["answer"])


def expected(document: Document) -> str:
    return " ".join(document["expected"]) or "(nothing)" if "expected" in document else ""


def error(document: Document) -> str:
    return str(PuzzleError(**document["error"])) if "error" in document else ""


def counts(summary: dict[str, int]) -> str:
    parts = [f"{count} {name}" for name, count in summary.items() if count or name == "solved"]
    return ", ".join(parts)


def totals(results: Results) -> str:
    count = len(results.documents)
    missing = f", {len(results.missing)} with no result" if results.missing else ""
    return f"{count} puzzle{'' if count == 1 else 's'}: {counts(results.summary())}{missing}"
