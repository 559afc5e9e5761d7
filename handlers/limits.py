"""How much one upload may hold."""

from solver import PuzzleError
from solver.reading.decoding import MAX_PUZZLE_BYTES as MAX_PUZZLE_BYTES

MAX_PACKED_BYTES = 64 << 20
MAX_UNPACKED_BYTES = 128 << 20
MAX_ENTRIES = 25_000
MAX_ANSWER_BYTES = 1024


def packed_too_large() -> PuzzleError:
    return _archive_too_large(f"{MAX_PACKED_BYTES >> 20} MiB packed")


def unpacked_too_large() -> PuzzleError:
    return _archive_too_large(f"{MAX_UNPACKED_BYTES >> 20} MiB unpacked")


def too_many_entries() -> PuzzleError:
    return _archive_too_large(f"{MAX_ENTRIES:,} entries")


def _archive_too_large(limit: str) -> PuzzleError:
    return PuzzleError("too_large", f"The archive is over the limit of {limit}. Split it up.")
