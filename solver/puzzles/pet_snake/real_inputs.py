"""What all real inputs have in common, so that a program may rely on it without knowing."""

from solver.puzzles.pet_snake import reader
from solver.puzzles.pet_snake.game import Game, play
from solver.puzzles.pet_snake.generating import REAL_MOVES
from solver.reading import Text

_NEAR_THE_END = 0.9  # as a share of the moves


def differences(text: Text) -> list[str]:
    moves, sushi, _ = reader.read(text)
    game = play(moves, sushi)
    found = []
    if len(moves) != REAL_MOVES:
        found.append(
            f"It has {len(moves):,} moves, so half-way is move {len(moves) // 2:,}. "
            f"A real input has {REAL_MOVES:,}, and half-way is move {REAL_MOVES // 2:,}."
        )
    uneaten = len(sushi) - len(game.meals)
    if uneaten:
        found.append(f"The snake never eats {uneaten:,} of its sushi. In a real input it eats all.")
    else:
        found += _on_running_out(game, len(moves))
    return found


def _on_running_out(game: Game, moves: int) -> list[str]:
    last_meal = game.meals[-1]
    if game.first_bite and last_meal < game.first_bite:
        when = f"before the snake dies on move {game.first_bite:,}"
    elif last_meal < moves * _NEAR_THE_END:
        when = f"with {moves - last_meal:,} moves to go"
    else:
        return []
    return [
        f"Its sushi run out on move {last_meal:,}, {when}. "
        "In a real input they last until near the end, long after the snake's death."
    ]
