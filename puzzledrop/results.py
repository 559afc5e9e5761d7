"""What a command found: one document for each puzzle, and whatever has none."""

from dataclasses import dataclass, field

from handlers import documents
from handlers.documents import Document, Skipped


@dataclass
class Results:
    documents: list[Document] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # "name: why it has no result"

    def add(self, document: Document, name: str) -> None:
        """Add a file's document under the user's name for it. An archive is flattened."""
        if document["status"] != "archive":
            document["source"]["name"] = name
            self.documents.append(document)
            return
        for member in document["members"]:
            member["source"]["archive"] = name
        self.documents += document["members"]
        self.skipped += [
            Skipped(f"{name}/{entry['name']}", entry["reason"]) for entry in document["skipped"]
        ]

    def summary(self) -> dict[str, int]:
        return documents.summary(self.documents, self.skipped)

    def failures_first(self) -> list[Document]:
        return sorted(self.documents, key=lambda document: not is_failure(document))

    def exit_status(self) -> int:
        if self.missing:
            return 2
        return 1 if not self.documents or any(map(is_failure, self.documents)) else 0


def is_failure(document: Document) -> bool:
    return outcome(document) in ("rejected", "wrong")


def outcome(document: Document) -> str:
    """One of correct, wrong, solved (with nothing to compare) and rejected."""
    return str(document.get("verdict", document["status"]))


def full_name(document: Document) -> str:
    source = document["source"]
    return f"{source['archive']}/{source['name']}" if source["archive"] else str(source["name"])
