# ruff: noqa
from right import solve

print(*solve(open("input.txt").read()), sep="\n")
