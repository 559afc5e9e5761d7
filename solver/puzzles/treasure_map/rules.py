"""The puzzle as the drop page explains it."""

TITLE = "Treasure Map"
PARAGRAPHS = (
    "The file has the number of rows, the number of columns, and then the map. "
    "Start at the top left, and follow the arrows `< > ^ v`.",
    "The answer is `sushi` if you reach `A`, `samuraj` if you reach `B`, "
    "and `cykel` if you enter a cell for the second time.",
)
EXAMPLE = """\
5
8
>>v<>>>v
^Bv^^<Av
v<>>^>v<
>^v^<<<^
^<>>^>>^
"""
