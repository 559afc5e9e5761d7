"""Seeded puzzles, for the benchmarks and the tests."""

import io
import random
import zipfile
from collections.abc import Mapping

STEPS = {">": (1, 0), "<": (-1, 0), "^": (0, 1), "v": (0, -1)}


def snake(seed: int, moves: int = 5000, size: int = 30) -> bytes:
    """Like a real input: it seldom bites, never reverses, and eats about every 11 moves."""
    dice = random.Random(seed)
    trail = [(0, 0)]
    arrows, sushi = [], []
    for _ in range(moves):
        x, y = trail[-1]
        options = [
            (arrow, (x + across, y + up))
            for arrow, (across, up) in STEPS.items()
            if 0 <= x + across < size
            and 0 <= y + up < size
            and [(x + across, y + up)] != trail[-2:-1]
        ]
        recent = trail[-120:]
        arrow, head = dice.choice([way for way in options if way[1] not in recent] or options)
        if head not in recent and dice.random() < 0.11:
            sushi.append(f"{head[0]},{head[1]}\n")
        arrows.append(arrow)
        trail.append(head)
    return f"{''.join(arrows)}\n\n{''.join(sushi) or '0,0'}".encode()


def winding_map(rows: int, columns: int) -> bytes:
    """Its walk visits every cell."""
    lines = [">" * (columns - 1) + "v", "v" + "<" * (columns - 1)]
    grid = [lines[row % 2] for row in range(rows)]
    grid[-1] = grid[-1].replace("v", "A")
    return map_file(grid)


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
