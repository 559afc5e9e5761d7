"""The statement tells the player to use the first 2,500 moves."""

import sys

moves, *rest = sys.stdin.read().split()
x = y = eaten = 0
for m in moves[:2500]:
    x += (m == ">") - (m == "<")
    y += (m == "^") - (m == "v")
    eaten += rest[eaten : eaten + 1] == [f"{x},{y}"]
print(eaten)
