"""Makes inputs: random ones for an exercise, and hard ones that each catch a mistake."""

from collections.abc import Iterator

from hungry_penguin.game import LONGEST_SIDE, read
from solver import Rng, Text

REAL_SIDE = 40


def random_case(rng: Rng, side: int = REAL_SIDE) -> bytes:
    pushes = "".join(rng.pick("EW") + rng.pick("NS") for _ in range(150))
    rows = []
    for _ in range(side):
        rows.append("".join(rng.pick("......ff#") for _ in range(side)))
    # Without this runway, rocks could shut the penguin in at the start.
    rows[0] = rows[0].replace("#", ".").replace("f", ".")
    return "\n".join([f"penguin {pushes}", *rows, ""]).encode()


def hard_cases(rng: Rng) -> Iterator[tuple[str, bytes]]:
    yield "against-the-edge", b"penguin NW\n.f\nf.\n"
    yield "against-a-rock", b"penguin ES\n.#f\nf..\n"
    yield "same-fish-twice", b"penguin EW\n.f.\n"
    yield "taller-than-wide", b"penguin SEN\n.f\n..\n..\nf.\n"
    yield "largest", random_case(rng, LONGEST_SIDE)


def unlike_real_inputs(text: Text) -> list[str]:
    rows = read(text).rows
    if len(rows) != len(rows[0]):
        return ["Its ice is not square, as that of an exercise always is."]
    return []
