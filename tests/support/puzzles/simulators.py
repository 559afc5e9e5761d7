"""The rules, played as slowly and plainly as they are written."""

STEPS = {">": (1, 0), "<": (-1, 0), "^": (0, 1), "v": (0, -1)}


def treasure_map(rows):
    """The answer and the details, or "leaves_grid" and the arrow's row and column."""
    row = column = 0
    visited = []
    details = {"rows": len(rows), "columns": len(rows[0])}
    while (row, column) not in visited:
        cell = rows[row][column]
        if cell in "AB":
            return {"A": "sushi", "B": "samuraj"}[cell], details | {"steps": len(visited)}
        visited.append((row, column))
        row, column = row - STEPS[cell][1], column + STEPS[cell][0]
        if row not in range(len(rows)) or column not in range(len(rows[0])):
            return "leaves_grid", visited[-1]
    loop = visited[visited.index((row, column)) :]
    return "cykel", details | {"steps": len(visited), "cycle_length": len(loop)}


def pet_snake(moves, sushi):
    """The details, or the number of the move that leaves the grid."""
    heads = [(0, 0)]
    for move in moves:
        heads.append((heads[-1][0] + STEPS[move][0], heads[-1][1] + STEPS[move][1]))
        if min(heads[-1]) < 0:
            return len(heads) - 1

    half = len(moves) // 2
    eaten = 0
    for head in heads[1 : half + 1]:
        if sushi[eaten : eaten + 1] == [head]:
            eaten += 1
    length_at_death, died_at = _grow(heads, sushi, dies=True)
    length, bites = _grow(heads, sushi, dies=False)
    return {
        "part1": eaten,
        "part2": length_at_death,
        "part3": length * bites,
        "half_way": {"x": heads[half][0], "y": heads[half][1]},
        "died_at": died_at,
        "bites": bites,
    }


def map_trace(rows):
    row = column = 0
    visited = set()
    while rows[row][column] in STEPS and (row, column) not in visited:
        visited.add((row, column))
        across, up = STEPS[rows[row][column]]
        row, column = row - up, column + across
        yield len(visited), row + 1, column + 1, rows[row][column]


def snake_trace(moves, sushi, part):
    body, eaten, bites = [(0, 0)], 0, 0
    for move, arrow in enumerate(moves, 1):
        head = (body[0][0] + STEPS[arrow][0], body[0][1] + STEPS[arrow][1])
        eats = sushi[eaten : eaten + 1] == [head]
        collides = head in (body if eats else body[:-1])
        bites += collides
        if not (collides and part == 2):
            body = [head, *(body[: body.index(head)] if collides else body)]
            body, eaten = body if eats else body[:-1], eaten + eats
        state = (move, *head, eaten, *(sushi[eaten] if eaten < len(sushi) else "--"))
        yield state if part == 1 else (*state, len(body), bites)
        if collides and part == 2:
            return


def _grow(heads, sushi, dies):
    body, menu, bites = [(0, 0)], list(sushi), 0
    for move, head in enumerate(heads[1:], 1):
        eats = menu[:1] == [head]
        if head in (body if eats else body[:-1]):
            if dies:
                return len(body), move
            bites += 1
            body = body[: body.index(head)]
        body = [head, *body]
        if eats:
            menu.pop(0)
        else:
            body.pop()
    return len(body), None if dies else bites
