"""A pupil's program, with one mistake."""

import sys

_, pushes, *rows = sys.stdin.read().split()
directions = {"N": -1j, "E": 1, "S": 1j, "W": -1}
ice = {x + y * 1j: symbol for y, row in enumerate(rows) for x, symbol in enumerate(row)}
place = 0j
way = []
for push in pushes:
    while ice.get(place + directions[push], "#") != "#":
        place += directions[push]
        way.append(place)
print(len(way))
print(sum(ice[place] == "f" for place in way))
