"""From the text to the answer, its details and its notes."""

from solver.model import Details, PuzzleError
from solver.puzzles.pet_snake import reader
from solver.puzzles.pet_snake.game import Game, LeavesGrid, Point, head_after, play
from solver.reading import Text


def solve(text: Text) -> tuple[str, Details, list[str]]:
    moves, sushi, notes = reader.read(text)
    try:
        game = play(moves, sushi)
    except LeavesGrid as leaving:
        raise reader.leaves_grid(text, moves, leaving.move) from None
    details = details_of(game, moves)
    return str(details["part1"]), details, notes + notes_on(game)


def play_on_the_grid(
    text: Text, moves: bytes, sushi: list[Point]
) -> tuple[bytes, Game, PuzzleError | None]:
    """Gives the moves that stay on the grid, their game, and the error if the next leaves it."""
    try:
        return moves, play(moves, sushi), None
    except LeavesGrid as leaving:
        kept = moves[: leaving.move - 1]
        return kept, play(kept, sushi), reader.leaves_grid(text, moves, leaving.move)


def notes_on(game: Game) -> list[str]:
    notes = []
    if game.oversize:
        notes.append("The snake or its sushi goes beyond the statement's 30 by 30 grid.")
    if game.first_meal_on_body:
        notes.append(
            f"On move {game.first_meal_on_body} the sushi lies on the snake's body. "
            "The collision was counted first, and then the meal."
        )
    return notes


def details_of(game: Game, moves: bytes) -> Details:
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
