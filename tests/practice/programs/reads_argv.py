# ruff: noqa
import sys
from right import solve

print(*solve(open(sys.argv[1]).read()), sep="\n")
