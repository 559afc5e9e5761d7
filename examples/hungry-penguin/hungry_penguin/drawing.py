"""Shows the penguin's way as a picture, as a trace and as a replay."""

from collections.abc import Iterator
from itertools import pairwise

from hungry_penguin.game import read, slide
from solver import Event, Fact, Jumps, Layer, Narration, NotOffered, Picture, Text, TraceRow


def draw(text: Text, step: int | None, part: int) -> tuple[Picture, list[str]]:
    ice = read(text)
    cells = slide(ice)
    if step is not None:
        if step >= len(cells):
            raise NotOffered(f"The penguin stops at step {len(cells) - 1}.")
        cells = cells[: step + 1]
    picture = Picture(
        width=len(ice.rows[0]),
        height=len(ice.rows),
        symbol=ice.at,
        layers=[Layer("way", "the way", cells), Layer("head", "the penguin", cells[-1:])],
        focus=cells[-1],
        caption=["Hungry penguin", f"After step {len(cells) - 1}"],
    )
    return picture, []


def trace(text: Text, part: int) -> Iterator[TraceRow]:
    ice = read(text)
    eaten = set()
    yield "step", "row", "column", "fish"
    for step, (x, y) in enumerate(slide(ice)):
        if ice.at((x, y)) == "f":
            eaten.add((x, y))
        yield step, y + 1, x + 1, len(eaten)


def jumps(rows: list[TraceRow], part: int) -> Jumps:
    fish = [row[-1] for row in rows]
    steps = enumerate(pairwise(fish), start=1)
    return {"meal": [step for step, (before, after) in steps if before != after]}


def narrate(jumps: Jumps, part: int) -> Narration:
    return Narration(
        facts=(Fact("row {row}, column {column}"), Fact("{fish} fish eaten")),
        events={"meal": Event("Next fish", "Gulp!")},
    )
