"""The puzzles and archives that cost the most time or memory."""

import io
import tarfile
from collections.abc import Iterable
from itertools import count, product

from solver.files.limits import MAX_ENTRIES, MAX_PUZZLE_BYTES
from tests.support.puzzles import generators

_ROOM = MAX_PUZZLE_BYTES - 100
_LETTERS = "cdefghijklmnopqrstuwxyz"  # none of them is a cell of a map
_SMALLEST = b"1\n2\n>A\n"
WORST = "a snake of one move a line"  # among both the slowest and the hungriest


def _fill(lines: Iterable[str]) -> str:
    kept, size = [], 0
    for line in lines:
        size += len(line.encode())
        if size > _ROOM:
            break
        kept.append(line)
    return "".join(kept)


def all_shapes() -> dict[str, bytes]:
    half = _ROOM // 2
    words = _fill("".join(letters) + "\n" for letters in product(_LETTERS, repeat=4))
    rows = _fill("".join(cells) + "\n" for cells in product("<>^vVABab", repeat=6))
    texts = {
        "a snake that never turns back": ">^" * half + "\n\n1,0\n",
        WORST: ">\n" * half + "\n1,0\n",
        "a snake with 130,000 different sushi": ">\n\n"
        + _fill(f"{number % 400},{number // 400}\n" for number in count()),
        "a snake that always bites": ">>"
        + "<>" * (half // 5)
        + "\n\n"
        + "1,0\n2,0\n" * (half // 5),
        "a snake above a page of words": f">\n\n1,0\n{words}",
        "a snake as long as can be": ">" * half + "\n\n" + "1,0\n" * (half // 4),
        # Were the last sushi to set the width of a row, each column's cells would share a hash.
        "a snake with one far sushi": "^" * half
        + "\n\n"
        + "1,0\n" * (half // 4)
        + f"{2**61 - 2},0",
        "a snake with 30-digit sushi that share a hash": ">\n\n"
        + _fill(f"{number * (2**61 - 1)},0\n" for number in count(10**11)),
        "a snake of spaced moves, with a typo": "> ^ " * (half // 2) + " >\n\n1,0\n",
        "a snake of untidy, different sushi": ">\n\n"
        + _fill(f"{number % 400};{number // 400}\n" for number in count()),
        "a map of one column": f"{half + 1}\n1\n" + "V\n" * half + "A\n",
        "a map of all different rows": rows,
        "a map below a page of words": f"{words}1\n1\nA\n",
        "a typo after 200,000 entities": "&gt;" * (_ROOM // 4) + "x\n\n1,0\n",
    }
    shapes = {name: text.encode() for name, text in texts.items()}
    return shapes | {"a map of 1,000 by 1,000": generators.winding_map(1000, 1000)}


def long_names(length: int) -> bytes:
    """As many members as may be, with the names and notes that make the most JSON."""
    puzzle = (("😀" * 70 + " ab cd\n") * 6).encode() + _SMALLEST
    return _tar_gz((f"{n:05}{'😀' * length}.in", puzzle, {}) for n in range(MAX_ENTRIES))


def pax_headers(members: int) -> bytes:
    """With digits in them, tarfile needs quadratic time before Python 3.11.10."""
    return _tar_gz((f"{n}.in", _SMALLEST, {"comment": "x" * 16_000}) for n in range(members))


def wordy_members() -> bytes:
    """Near the limits of names, size and entries at once, with the wordiest answer files."""
    puzzle = ((("😀" * 70 + " ab cd\n") * 6).encode() + _SMALLEST).ljust(9000, b"\n")
    names = [f"{n:05}😀{'n' * 640}" for n in range(MAX_ENTRIES // 2)]
    pair = {".in": puzzle, ".ans": ("😀" * 7 + " ").encode() * 20}
    return _tar_gz((name + ending, data, {}) for name in names for ending, data in pair.items())


def _tar_gz(members: Iterable[tuple[str, bytes, dict[str, str]]]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as archive:
        for name, data, attributes in members:
            info = tarfile.TarInfo(name)
            info.size, info.pax_headers = len(data), attributes
            archive.addfile(info, io.BytesIO(data))
    return packed.getvalue()
