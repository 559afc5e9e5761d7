"""A right snake solver; the other cases import it."""


def solve(text):
    moves, *rest = text.split()
    sushi = [tuple(map(int, s.split(","))) for s in rest]
    body, eaten, bites, half, dead = [(0, 0)], 0, 0, 0, None
    for n, m in enumerate(moves, 1):
        x, y = body[0]
        head = x + (m == ">") - (m == "<"), y + (m == "^") - (m == "v")
        eats = sushi[eaten : eaten + 1] == [head]
        if head in body[:-1]:
            dead, bites, body = dead or len(body), bites + 1, body[: body.index(head)]
        body = [head] + (body if eats else body[:-1])
        eaten += eats
        if n <= len(moves) // 2:
            half = eaten
    return half, dead or len(body), len(body) * bites


if __name__ == "__main__":
    import sys

    print(*solve(sys.stdin.read()), sep="\n")
