"""Draws the board after a move, by letting the solver play up to that move."""

from solver.model import NotOffered
from solver.pictures import Cell, Layer, Picture
from solver.puzzles.pet_snake import reader
from solver.puzzles.pet_snake.game import GRID_SIZE, Game, Point, path, play
from solver.puzzles.pet_snake.solving import details_of, notes_on, play_on_the_grid
from solver.reading import Text

_SAMPLE_GRID_SIZE = 10
_TRACK_MOVES = 60  # a longer track covers the board


def draw(text: Text, step: int | None, part: int) -> tuple[Picture, list[str]]:
    moves, sushi, notes = reader.read(text)
    moves, whole_game, error = play_on_the_grid(text, moves, sushi)
    if error:
        heading = f"Pet snake: move {len(moves) + 1} leaves the grid"
    else:
        answers = "part 1 is {part1}, part 2 is {part2}, part 3 is {part3}"
        heading = f"Pet snake: {answers.format_map(details_of(whole_game, moves))}"
        notes = notes + notes_on(whole_game)

    death = whole_game.first_bite if part == 2 else None
    last = death or len(moves)
    if step is None:
        step = len(moves) // 2 if part == 1 and not error else last
    if step > last:
        raise NotOffered(f"The snake's last move{' in part 2' if death else ''} is move {last}.")

    # At its death the snake is drawn as it lay, with the cell that it ran into marked.
    played = step - 1 if step == death else step
    game = play(moves[:played], sushi)
    points = list(path(moves))
    width, height = _board_size(points + sushi)
    next_sushi = sushi[len(game.meals) : len(game.meals) + 1]
    cells = [(x, height - 1 - y) for x, y in points[: step + 1]]
    head = cells[played]
    body = cells[played + 1 - game.length : played + 1] if part > 1 else []
    food = [(x, height - 1 - y) for x, y in next_sushi]
    crash = cells[-1:] if step == death else []

    symbols: dict[Cell, str] = dict.fromkeys(body, "o") | dict.fromkeys(food, "@")
    symbols |= dict.fromkeys(crash, "X") | {head: "S"}
    layers = [
        Layer("track", "its last moves", cells[-_TRACK_MOVES - 1 :] if step else []),
        Layer("body", "body", body if len(body) > 1 else []),
        Layer("food", "sushi", food),
        Layer("fault", "runs into itself", crash),
        Layer("head", "head", [head]),
    ]
    when = f"Dies on move {step}" if crash else f"After move {step}"
    if not error:
        when += f" of {len(moves)}"
    state = _state(game, points[played], next_sushi, part)
    picture = Picture(
        width=width,
        height=height,
        symbol=lambda cell: symbols.get(cell, "."),
        layers=[layer for layer in layers if layer.cells],
        focus=head,
        caption=[heading, f"{when}: {state}"],
        is_board=True,
        error=error,
    )
    return picture, notes


def _state(game: Game, head: Point, next_sushi: list[Point], part: int) -> str:
    facts = [f"head at {head}", f"{len(game.meals)} eaten"]
    if next_sushi:
        facts.append(f"sushi at {next_sushi[0]}")
    if part > 1:
        facts.append(f"length {game.length}")
    if part == 3:
        facts.append(f"bites {game.bites}")
    return ", ".join(facts)


def _board_size(points: list[Point]) -> tuple[int, int]:
    width = max(x for x, _ in points) + 1
    height = max(y for _, y in points) + 1
    if max(width, height) <= _SAMPLE_GRID_SIZE:
        return _SAMPLE_GRID_SIZE, _SAMPLE_GRID_SIZE
    return max(width, GRID_SIZE), max(height, GRID_SIZE)
