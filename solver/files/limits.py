"""How much one upload may hold."""

from collections import Counter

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
    def __init__(self, limit: str, is_of_all: bool = False) -> None:
        super().__init__("too_large", f"The archive is over the limit of {limit}. Split it up.")
        self.is_of_all = is_of_all  # then it refuses the whole upload, not one inner archive


def packed_too_large() -> OverLimit:
    return OverLimit(f"{MAX_PACKED_BYTES >> 20} MiB packed")


class Budget:
    """What one archive has used up, and what all the archives of its upload have together."""

    def __init__(self, outer: "Budget | None" = None) -> None:
        self._own: Counter[str] = Counter()
        self._all: Counter[str] = outer._all if outer else Counter()

    def spend(self, name: str = "", **amounts: int) -> None:
        """`entries`, unpacked `size`, tar `headers`, and the bytes that are `kept` in memory."""
        self._own.update(amounts)
        self._all.update(amounts, names=len(name.encode()))
        for used, most, what in (
            (self._own["entries"], MAX_ENTRIES, "entries"),
            (self._own["size"], MAX_UNPACKED_BYTES, "unpacked"),
            (self._all["entries"], 4 * MAX_ENTRIES, "entries in all"),
            (self._all["size"], 8 * MAX_UNPACKED_BYTES, "unpacked in all"),
            (self._all["kept"], MAX_UNPACKED_BYTES, "of inner archives and tars' files in all"),
            (self._all["names"], MAX_NAME_BYTES, "of file names in all"),
            (self._all["headers"], MAX_UNPACKED_BYTES, "of tar headers in all"),
        ):
            if used > most:
                amount = f"{most:,}" if "entries" in what else f"{most >> 20:,} MiB"
                raise OverLimit(f"{amount} {what}", is_of_all=what.endswith("in all"))
