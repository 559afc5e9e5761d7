"""The inputs of the benchmarks and the tests: the product's own generated puzzles, dressed up."""

import io
import zipfile
from collections.abc import Mapping

from solver.puzzles import Rng
from solver.puzzles.pet_snake import generating as snakes
from solver.puzzles.treasure_map import generating as maps


def snake(seed: int, moves: int = snakes.REAL_MOVES, size: int = 30) -> bytes:
    return snakes.random_case(Rng(str(seed)), moves, size)


def winding_map(rows: int, columns: int) -> bytes:
    return maps.winding_map(Rng(""), rows, columns)


def map_file(rows: list[str]) -> bytes:
    return "\n".join([str(len(rows)), str(len(rows[0])), *rows, ""]).encode()


def untidy(puzzle: bytes) -> bytes:
    """As if pasted from a web page into a Windows editor."""
    text = puzzle.decode().replace(">", "&gt;").replace("^", "↑").replace(",", ", ")
    return ("\ufeffMy puzzle\n\n" + text).replace("\n", "\u00a0\r\n").encode()


def zip_of(files: Mapping[str, bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()
