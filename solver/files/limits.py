"""How much one upload may hold."""

from solver import PuzzleError
from solver.reading.decoding import MAX_PUZZLE_BYTES as MAX_PUZZLE_BYTES

MAX_PACKED_BYTES = 64 << 20
MAX_UNPACKED_BYTES = 128 << 20
MAX_ENTRIES = 25_000
MAX_NAME_BYTES = 16 << 20  # of all names together
MAX_RESULT_BYTES = 96 << 20
MAX_ANSWER_BYTES = 1024
MAX_NESTING = 2


class OverLimit(PuzzleError):
    """Refuses the whole upload, even when it is raised for an archive inside it."""

    def __init__(self, limit: str) -> None:
        super().__init__("too_large", f"The archive is over the limit of {limit}. Split it up.")


def packed_too_large() -> OverLimit:
    return OverLimit(f"{MAX_PACKED_BYTES >> 20} MiB packed")


class Budget:
    """What an archive and the archives inside it have used up, together."""

    def __init__(self) -> None:
        self._entries = self._bytes = self._name_bytes = self._header_bytes = 0

    def spend(self, *, entries: int = 0, size: int = 0, name: str = "", headers: int = 0) -> None:
        self._entries += entries
        self._bytes += size
        self._name_bytes += len(name.encode())
        self._header_bytes += headers
        if self._entries > MAX_ENTRIES:
            raise OverLimit(f"{MAX_ENTRIES:,} entries")
        if self._bytes > MAX_UNPACKED_BYTES:
            raise OverLimit(f"{MAX_UNPACKED_BYTES >> 20} MiB unpacked")
        if self._name_bytes > MAX_NAME_BYTES:
            raise OverLimit(f"{MAX_NAME_BYTES >> 20} MiB of file names")
        if self._header_bytes > MAX_UNPACKED_BYTES:
            raise OverLimit(f"{MAX_UNPACKED_BYTES >> 20} MiB of tar headers")
