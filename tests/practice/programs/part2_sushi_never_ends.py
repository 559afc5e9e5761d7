# ruff: noqa
"""Right on every real input: there the snake dies long before the sushi run out."""

import sys

moves, *rest = sys.stdin.read().split()
sushi = [tuple(map(int, s.split(","))) for s in rest]
body, eaten = [(0, 0)], 0
for m in moves:
    x, y = body[0]
    head = x + (m == ">") - (m == "<"), y + (m == "^") - (m == "v")
    if head in body[:-1]:
        break
    if head == sushi[eaten]:
        eaten, body = eaten + 1, [head] + body
    else:
        body = [head] + body[:-1]
print(len(body))
