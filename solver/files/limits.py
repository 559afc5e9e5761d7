"""How much one upload may hold."""

from solver import PuzzleError
from solver.puzzles import LARGEST_MAX_BYTES, registry
from solver.reading import MAX_PUZZLE_BYTES as MAX_PUZZLE_BYTES

MAX_PACKED_BYTES = 64 << 20
MAX_UNPACKED_BYTES = 128 << 20
MAX_ENTRIES = 25_000
MAX_NAME_BYTES = 16 << 20  # of all names together
MAX_RESULT_BYTES = 96 << 20
MAX_ANSWER_BYTES = 1024  # of one that is read for its values
MAX_WHOLE_ANSWER_BYTES = LARGEST_MAX_BYTES
MAX_NESTING = 2


def largest_puzzle() -> int:
    return registry.largest_input()


def largest_file() -> int:
    """Says how much of a file is worth keeping. Only an added type's answer can be long."""
    return MAX_WHOLE_ANSWER_BYTES if registry.added() else MAX_PUZZLE_BYTES


class OverLimit(PuzzleError):
    def __init__(self, limit: str, is_of_all: bool = False) -> None:
        super().__init__("too_large", f"The archive is over the limit of {limit}. Split it up.")
        self.is_of_all = is_of_all  # then it refuses the whole upload, not one inner archive


def packed_too_large() -> OverLimit:
    return OverLimit(f"{MAX_PACKED_BYTES >> 20} MiB packed")


class _Usage:
    entries = 0
    size = 0
    kept = 0
    names = 0
    headers = 0


class Budget:
    """What one archive has used up, and what all the archives of its upload have together."""

    def __init__(self, outer: "Budget | None" = None) -> None:
        self._own = _Usage()
        self._all: _Usage = outer._all if outer else _Usage()

    def spend(
        self, *, entries: int = 0, size: int = 0, kept: int = 0, headers: int = 0, name: str = ""
    ) -> None:
        """Counts these amounts, and raises OverLimit if that passes a limit.

        `size` is in unpacked bytes, `kept` in bytes that stay in memory, and `headers` in bytes
        of a tar that belong to no file.
        """
        self._own.entries += entries
        self._own.size += size
        self._all.entries += entries
        self._all.size += size
        self._all.kept += kept
        self._all.headers += headers
        self._all.names += len(name.encode())
        self._check_this_archive()
        self._check_all_archives()

    def _check_this_archive(self) -> None:
        if self._own.entries > MAX_ENTRIES:
            raise OverLimit(f"{MAX_ENTRIES:,} entries")
        if self._own.size > MAX_UNPACKED_BYTES:
            raise OverLimit(f"{_in_mib(MAX_UNPACKED_BYTES)} unpacked")

    def _check_all_archives(self) -> None:
        most_entries = 4 * MAX_ENTRIES
        most_unpacked = 8 * MAX_UNPACKED_BYTES
        if self._all.entries > most_entries:
            raise _over_in_all(f"{most_entries:,} entries")
        if self._all.size > most_unpacked:
            raise _over_in_all(f"{_in_mib(most_unpacked)} unpacked")
        if self._all.kept > MAX_UNPACKED_BYTES:
            raise _over_in_all(f"{_in_mib(MAX_UNPACKED_BYTES)} of inner archives and tars' files")
        if self._all.names > MAX_NAME_BYTES:
            raise _over_in_all(f"{_in_mib(MAX_NAME_BYTES)} of file names")
        if self._all.headers > MAX_UNPACKED_BYTES:
            raise _over_in_all(f"{_in_mib(MAX_UNPACKED_BYTES)} of tar headers")


def _over_in_all(limit: str) -> OverLimit:
    return OverLimit(f"{limit} in all", is_of_all=True)


def _in_mib(size: int) -> str:
    return f"{size >> 20:,} MiB"
