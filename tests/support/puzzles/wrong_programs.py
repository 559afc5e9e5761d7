"""Solutions as people write them, each with one mistake. With no `bug`, they are right."""

from tests.support.puzzles.simulators import STEPS

MAP_BUGS = [
    *("gives up after 1,000 steps", "gives up after half the cells", "one step too few"),
    *("keys run together", "key is row * R + column", "key is row * 99 + column"),
    *("rows taken for columns", "only sees a loop through the start", "only sees a loop of two"),
    *(
        "up is down",
        "moves before it looks",
        "refuses any arrow off the map",
        "takes a goal nearby",
    ),
    *("recurses", "reads one digit of the size"),
]
SNAKE_BUGS = [
    *("y is upside down", "x and y swapped", "eats out of turn", "sushi as a set"),
    *("runs out of sushi", "starts the list again", "keeps the last sushi", "keys run together"),
    *("half is one short", "half is one over", "half is always 2,500", "reads one digit"),
    *("part 1 ends at death", "0,0 means no sushi", "tail collides", "two tail cells are safe"),
    *("grows a move late", "keeps the bitten segment", "counts the head twice"),
    *("bitten cells stay", "skips the last move", "key is x * 29 + y", "key is y * 29 + x"),
    *("checks 256 segments", "counts bites in a row once"),
]


def treasure_map(data, bug=None):
    height, width, *rows = data.decode().split()
    height, width = (
        int(n[0] if bug == "reads one digit of the size" else n) for n in (height, width)
    )
    if bug == "rows taken for columns":
        height, width = width, height
    rows = [rows[row][:width] for row in range(height)]
    if bug == "refuses any arrow off the map" and "^" in rows[0]:
        return ["error"]
    limit = {
        "gives up after 1,000 steps": 1000,
        "gives up after half the cells": height * width // 2,
        "one step too few": height * width - 2,
    }.get(bug, 10**5)
    key = {
        "keys run together": lambda r, c: f"{r}{c}",
        "key is row * R + column": lambda r, c: r * height + c,
        "key is row * 99 + column": lambda r, c: r * 99 + c,
    }.get(bug, lambda r, c: (r, c))

    row, column, seen, trail = 0, 0, set(), []
    for step in range(limit):
        cell = rows[row][column]
        if bug == "recurses" and step > 990:
            raise RecursionError
        if bug == "takes a goal nearby" and rows[row][column + 1 : column + 2] in ("A", "B"):
            cell = rows[row][column + 1]
        if cell in "AB" and (step or bug != "moves before it looks"):
            return ["sushi" if cell == "A" else "samuraj"]
        if key(row, column) in {
            "only sees a loop through the start": trail[:1],
            "only sees a loop of two": trail[-2:],
        }.get(bug, seen):
            return ["cykel"]
        seen.add(key(row, column))
        trail.append(key(row, column))
        across, up = STEPS[cell]
        row, column = row + (up if bug == "up is down" else -up), column + across
    return ["cykel" if limit < 10**5 else "never ends"]


def pet_snake(data, bug=None):
    moves, *lines = data.decode().split()
    digits = 1 if bug == "reads one digit" else 2
    sushi = [tuple(int(number[:digits]) for number in line.split(",")) for line in lines]
    if bug == "x and y swapped":
        sushi = [point[::-1] for point in sushi]
    if bug == "sushi as a set":
        sushi = list(dict.fromkeys(sushi))
    half = {"half is one short": -1, "half is one over": 1}.get(bug, 0) + len(moves) // 2
    half = 2500 if bug == "half is always 2,500" else half
    key = {
        "keys run together": lambda x, y: f"{x}{y}",
        "key is x * 29 + y": lambda x, y: x * 29 + y,
        "key is y * 29 + x": lambda x, y: y * 29 + x,
    }.get(bug, lambda x, y: (x, y))
    last_bite, reach = -1, 256 if bug == "checks 256 segments" else None

    body, part1, part2, bites, ghosts, ate = [(0, 0)], 0, None, 0, set(), False
    for move, arrow in enumerate(moves[:-1] if bug == "skips the last move" else moves, 1):
        across, up = STEPS[arrow]
        head = body[0][0] + across, body[0][1] + (-up if bug == "y is upside down" else up)
        on_board = sushi if bug == "eats out of turn" else sushi[:1]
        if bug == "runs out of sushi":
            on_board = [sushi[0]]
        eats = key(*head) in [key(*point) for point in on_board]
        eats = eats and not (bug == "0,0 means no sushi" and head == (0, 0))
        if eats and not (bug == "keeps the last sushi" and len(sushi) == 1):
            eaten = sushi.pop(sushi.index(head) if head in on_board else 0)
            sushi += [eaten] * (bug == "starts the list again")
        part1 += eats and move <= half and not (bug == "part 1 ends at death" and part2)
        grows, ate = ate if bug == "grows a move late" else eats, eats

        safe = {"tail collides": 0, "two tail cells are safe": 2}.get(bug, 1)
        if head in body[: max(len(body) - safe, 0)][:reach] or head in ghosts:
            part2, bites = part2 or len(body) + (bug == "counts the head twice"), bites + 1
            bites, last_bite = (
                bites - (bug == "counts bites in a row once" and last_bite == move - 1),
                move,
            )
            kept = body.index(head) if head in body else len(body)
            ghosts = set(body[kept + 1 :]) if bug == "bitten cells stay" else set()
            body = body[: kept + (bug == "keeps the bitten segment")]
        body = [head, *body] if grows else [head, *body[:-1]]
    return [str(part) for part in (part1, part2 or len(body), len(body) * bites)]
