"""The state after each move, from the path, meals and bites of the solver's own game."""

from collections.abc import Iterator
from itertools import pairwise

from solver.pictures import HALF_WAY, Event, Fact, Jumps, Narration, Style, TraceRow
from solver.puzzles.pet_snake import reader
from solver.puzzles.pet_snake.game import path
from solver.puzzles.pet_snake.solving import play_on_the_grid
from solver.reading import Text

_HEADER = ("move", "x", "y", "eaten", "sushi_x", "sushi_y", "length", "bites")
_EATEN_COLUMN = _HEADER.index("eaten")
_BITES_COLUMN = _HEADER.index("bites")

_EVENTS = {
    "meal": Event("Next meal", "It eats."),
    "bite": Event("Next bite", "It bites itself.", "collision"),
    "death": Event("Death", "It dies there.", "stop"),
    HALF_WAY: Event("Half-way", "This is half-way."),
}
_LEGEND: dict[Style, str] = {
    "head": "head",
    "body": "body, in parts 2 and 3",
    "track": "last moves",
    "food": "sushi",
    "fault": "collision",
}


def trace(text: Text, part: int) -> Iterator[TraceRow]:
    moves, sushi, _ = reader.read(text)
    moves, game, error = play_on_the_grid(text, moves, sushi)

    columns = 8 if part > 1 else 6
    yield _HEADER[:columns]
    meals = set(game.meals)
    eaten = 0
    length = 1
    bites = 0
    for move, head in enumerate(path(moves)):
        is_bite = move in game.length_after_bite
        if is_bite:
            bites += 1
        dies = part == 2 and is_bite  # before it can eat or shrink
        if not dies:
            if move in meals:
                eaten += 1
                length += 1
            if is_bite:
                length = game.length_after_bite[move]
        on_board: tuple[int | str, ...] = sushi[eaten] if eaten < len(sushi) else ("-", "-")
        yield (move, *head, eaten, *on_board, length, bites)[:columns]
        if dies:
            break
    if error:
        raise error


def jumps(rows: list[TraceRow], part: int) -> Jumps:
    def rises(column: int) -> list[int]:
        return [move for move, (a, b) in enumerate(pairwise(rows), 1) if a[column] != b[column]]

    if part == 1:
        return {"meal": rises(_EATEN_COLUMN), HALF_WAY: [(len(rows) - 1) // 2]}
    return {"meal": rises(_EATEN_COLUMN), "death" if part == 2 else "bite": rises(_BITES_COLUMN)}


def narrate(jumps: Jumps, part: int) -> Narration:
    facts = [
        Fact("head at ({x}, {y})"),
        Fact("{eaten} eaten"),
        Fact("sushi at ({sushi_x}, {sushi_y})", otherwise="no sushi left"),
    ]
    if part >= 2:
        facts.append(Fact("length {length}"))
    if part == 3:
        facts.append(Fact("bites {bites}"))
    return Narration(
        tuple(facts),
        _EVENTS,
        _LEGEND,
        length_column="length" if part >= 2 else None,
        food_columns=("sushi_x", "sushi_y"),
    )
