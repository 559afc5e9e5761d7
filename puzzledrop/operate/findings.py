"""What `status` can say of one question about a stack."""

from dataclasses import dataclass
from enum import StrEnum


class State(StrEnum):
    OK = "ok"
    NOTICE = "notice"  # worth knowing, but it may be what the owner wants
    ATTENTION = "attention"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Finding:
    name: str
    state: State
    sentence: str


@dataclass(frozen=True)
class Check:
    """One question about a stack. Its methods give the findings that can answer it."""

    name: str
    question: str  # completes "It is unknown whether ..."
    needs: str  # completes "That takes access to ..."

    def ok(self, sentence: str) -> Finding:
        return Finding(self.name, State.OK, sentence)

    def notice(self, sentence: str) -> Finding:
        return Finding(self.name, State.NOTICE, sentence)

    def attention(self, sentence: str) -> Finding:
        return Finding(self.name, State.ATTENTION, sentence)

    def unknown(self, sentence: str) -> Finding:
        return Finding(self.name, State.UNKNOWN, sentence)

    def no_access(self) -> Finding:
        return self.unknown(
            f"It is unknown whether {self.question}. That takes access to {self.needs}."
        )
