"""Ross's Pet Snake: count the sushi it eats, then let it grow and run into itself."""

from solver.model import Details
from solver.pet_snake import reader
from solver.pet_snake.game import Game, LeavesGrid, head_after, play
from solver.puzzle_type import PuzzleType
from solver.reading.text import Text


def solve(text: Text) -> tuple[str, Details]:
    moves, sushi = reader.read(text)
    try:
        game = play(moves, sushi)
    except LeavesGrid as leaving:
        raise reader.leaves_grid(text, leaving.move) from None
    details = describe(text, moves, game)
    return str(details["part1"]), details


def describe(text: Text, moves: bytes, game: Game) -> Details:
    """The details of a whole game. What is unusual about it goes into the notes."""
    if game.oversize:
        text.notes.append("The snake or its sushi goes beyond the statement's 30 by 30 grid.")
    if game.first_meal_on_body:
        text.notes.append(
            f"On move {game.first_meal_on_body} the sushi lies on the snake's body. "
            "The collision was counted first, and then the meal."
        )
    half = len(moves) // 2
    x, y = head_after(moves, half)
    return {
        "part1": game.eaten_by(half),
        "part2": game.length_at_first_bite or game.length,
        "part3": game.length * game.bites,
        "half_way": {"x": x, "y": y},
        "died_at": game.first_bite,
        "bites": game.bites,
    }


PUZZLE = PuzzleType(
    name="pet_snake",
    expected="a pet snake (a line of moves < > ^ v, then one x,y a line)",
    likeness=reader.likeness,
    solve=solve,
    opening=reader.OPENING,
    parts=("part1", "part2", "part3"),
    drawing="solver.pet_snake.drawing",
)
