"""Makes snakes that touch no corner of the rules that the statement leaves open.

A snake here never reverses, has an even number of moves and bites itself at least once. No
sushi ever lies on its body or under its head.
"""

from collections.abc import Callable, Iterator

from solver.puzzles.pet_snake.game import GRID_SIZE, Point
from solver.puzzles.puzzle_type import Rng

REAL_MOVES = 5000
_STEPS = {">": (1, 0), "<": (-1, 0), "^": (0, 1), "v": (0, -1)}
_APPETITE = 0.12  # a real snake eats on about one move in eleven
_NEVER = -(1 << 29)


class _Game:
    """It is played forwards. A sushi is put where the head arrives, if it could have lain there."""

    def __init__(self, rng: Rng, size: int = GRID_SIZE, forbidden: tuple[Point, ...] = ()) -> None:
        self.rng = rng
        self.size = size
        self.forbidden = forbidden
        self.arrows: list[str] = []
        self.sushi: list[Point] = []
        self.meals: list[int] = []
        self.bites: list[int] = []
        self._head = (0, 0)
        self._length = 1
        self._entered = {self._head: 0}
        self._clear_before = 0  # a cell last entered earlier was free when the last meal was eaten

    def follow(self, script: str) -> "_Game":
        """Each arrow is a move, and a `*` after it is a meal."""
        for arrow, following in zip(script, script[1:] + " ", strict=True):
            if arrow != "*":
                self._move(arrow, wants_to_eat=following == "*")
        return self

    def wander(self, until: int, appetite: float = _APPETITE, daring: float = 0) -> "_Game":
        """Plays up to that move. It bites when it is cornered or, by `daring`, when it can."""
        for move in range(len(self.arrows) + 1, until + 1):
            x, y = self._head
            safe: list[str] = []
            biting: list[str] = []
            for arrow, (across, up) in _STEPS.items():
                cell = x + across, y + up
                age = move - self._entered.get(cell, _NEVER)
                is_on_grid = 0 <= cell[0] < self.size and 0 <= cell[1] < self.size
                if age > 2 and is_on_grid and cell not in self.forbidden:
                    if age < self._length:
                        biting.append(arrow)
                    else:
                        safe.append(arrow)
            ways = biting if biting and (not safe or self.rng.chance(daring)) else safe
            self._move(self.rng.pick(ways), self.rng.chance(appetite))
        return self

    def finish(self, appetite: float = 0.5) -> "_Game":
        """Plays on, until all that has happened is in the first half, and the snake has bitten."""
        self.wander(2 * len(self.arrows), appetite, daring=0.3)
        while not self.bites:
            self.wander(len(self.arrows) + 2, appetite, daring=1)
        return self

    def then_never_eats(self, first: Point | None = None, more: int = 0) -> "_Game":
        """Lists a sushi that is never reached, and after it some that lie on the snake's way."""
        cells = [(x, y) for x in range(GRID_SIZE) for y in range(GRID_SIZE)]
        unvisited = [cell for cell in cells if cell not in self._entered]
        visited = list(self._entered)
        self.sushi += [first or self.rng.pick(unvisited), *visited[len(visited) - more :]]
        return self

    def has_passed(self, *cells: Point) -> bool:
        """Says whether the snake has entered all these cells since its last meal."""
        return all(self._entered.get(cell, _NEVER) > self.meals[-1] for cell in cells)

    def as_file(self) -> bytes:
        listing = "".join(f"{x},{y}\n" for x, y in self.sushi)
        return f"{''.join(self.arrows)}\n\n{listing}".encode()

    def _move(self, arrow: str, wants_to_eat: bool) -> None:
        self.arrows.append(arrow)
        move = len(self.arrows)
        across, up = _STEPS[arrow]
        head = self._head[0] + across, self._head[1] + up
        self._head = head
        entered = self._entered.get(head, _NEVER)
        if move - entered < self._length:
            self.bites.append(move)
            self._length = move - entered - 1
        elif wants_to_eat and entered < self._clear_before:
            self.meals.append(move)
            self.sushi.append(head)
            self._length += 1
            self._clear_before = move - self._length + 1
        self._entered[head] = move


def hard_cases(rng: Rng) -> Iterator[tuple[str, bytes]]:
    def scripted(script: str) -> _Game:
        return _Game(rng).follow(script).finish().then_never_eats()

    def found(moves: int, is_wanted: Callable[[_Game], bool], size: int = GRID_SIZE) -> _Game:
        appetite = _APPETITE if moves == REAL_MOVES else 0.5
        daring = 0 if moves == REAL_MOVES else 0.1
        while True:
            game = _Game(rng, size).wander(moves, appetite, daring)
            if game.bites and is_wanted(game):
                return game

    def eats_on(move: int) -> Callable[[_Game], bool]:
        return lambda game: move in game.meals

    grown = ">*>*>*>*>*"
    eats_all = "^*".join((">*", "<*")[row % 2] * (GRID_SIZE - 1) for row in range(GRID_SIZE - 1))
    # Up fifteen rows, back down the first column, and into the second row.
    teeth = "".join("^*" + ("<*", ">*")[row % 2] * (GRID_SIZE - 2) for row in range(15))
    comb = ">*" * (GRID_SIZE - 1) + teeth + "<*" + "v*" * 14 + ">"
    games = {
        "y-counts-upwards": scripted("^^*^>*>^*>v*"),
        "x-comes-first": scripted(">>>*^>*>>*^*"),
        "first-move-eats": scripted("^*>>^"),
        "sushi-on-the-start-cell": scripted(">>*^<<v*"),
        "tail-just-left": scripted(">*>*>*" + "^<v>" * 3 + ">"),
        "tail-not-yet-left": scripted(">*>*>*>*^<v"),
        "bite-right-after-a-meal": scripted(">*>*>*^<*v"),
        "length-after-a-bite": scripted(f"{grown}>*>*>*>*^^<<<<v>>v<<^"),
        "bitten-off-cells-are-free": scripted(f"{grown}>*>*>*^<v<<<<^"),
        "longest-snake": _Game(rng).follow(eats_all).finish(appetite=0),
        "sushi-out-of-turn": _Game(rng, 8).follow(grown).finish(0).then_never_eats(more=8),
        "sushi-runs-out-early": _Game(rng, 6).follow(grown).wander(100, 0).finish(0),
        "digits-run-together": _passing(rng, (11, 1), (1, 11), (1, 1)),
        "sushi-starts-like-the-head": _passing(rng, (3, 12), (3, 1), (3, 2)),
        "head-starts-like-the-sushi": _passing(rng, (3, 1), (3, 12), (13, 1)),
        "right-edge-does-not-wrap": _passing(rng, (0, 1), (GRID_SIZE - 1, 0)),
        "top-edge-does-not-wrap": _passing(rng, (1, 0), (0, GRID_SIZE - 1)),
        "bite-far-down-a-long-body": _Game(rng).follow(comb).finish(appetite=0),
        "two-bites-running": found(
            60, lambda game: any(move + 1 in game.bites for move in game.bites), size=6
        ),
        "no-meal-before-half-way": _hungry_late(rng),
        "same-cells-again": found(400, lambda game: len(game.sushi) > 25, size=5),
        "meal-on-the-half-way-move": found(40, eats_on(20), size=10),
        "meal-just-after-half-way": found(40, eats_on(21), size=10),
        "last-move-eats": found(40, eats_on(40), size=10),
        "last-move-bites-first": found(40, lambda game: game.bites == [40], size=10),
        "dies-before-half-way": found(
            60, lambda game: any(game.bites[0] < meal <= 30 for meal in game.meals), size=10
        ),
        "real-size-meal-on-move-2500": found(REAL_MOVES, eats_on(REAL_MOVES // 2)),
        "real-size-meal-on-move-2501": found(REAL_MOVES, eats_on(REAL_MOVES // 2 + 1)),
    }
    for name, game in games.items():
        yield name, game.as_file()


def random_case(rng: Rng, moves: int = REAL_MOVES, size: int = GRID_SIZE) -> bytes:
    while True:
        game = _Game(rng, size).wander(moves)
        if game.bites:
            return game.as_file()


def _passing(rng: Rng, sushi: Point, *alike: Point) -> _Game:
    """Never reaches this sushi, but enters the cells that a careless key would take for it."""
    while True:
        game = _Game(rng, forbidden=(sushi, (0, 0))).wander(30, appetite=1)
        while len(game.arrows) < REAL_MOVES // 4 and not game.has_passed(*alike):
            game.wander(len(game.arrows) + 1, appetite=0)
        if game.has_passed(*alike):
            return game.finish(appetite=0).then_never_eats(sushi)


def _hungry_late(rng: Rng) -> _Game:
    while True:
        game = _Game(rng, 10).wander(30, appetite=0).wander(60, appetite=0.8, daring=1)
        if game.bites:
            return game
