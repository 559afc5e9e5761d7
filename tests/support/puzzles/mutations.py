"""Seeded small puzzles, and ways to change a file: harmless ones, and damage."""

import html
import re
import string
from itertools import product

from tests.support.puzzles.simulators import STEPS


def random_rows(rng):
    height, width = rng.randint(1, 6), rng.randint(1, 6)
    rows = [rng.choices("<>^vAB", (4, 7, 4, 7, 1, 1), k=width) for _ in range(height)]
    return ["".join(row) for row in rows]


def random_snake(rng, size=4, may_leave=False):
    """On a grid so small, sushi often lies on the body and the tail is often chased."""
    x = y = 0
    moves, sushi = "", []
    for _ in range(rng.randint(1, 70)):
        lowest = -1 if may_leave and rng.random() < 0.02 else 0
        near = {move: (x + across, y + up) for move, (across, up) in STEPS.items()}
        move = rng.choice(
            [move for move, to in near.items() if lowest <= min(to) <= max(to) < size]
        )
        x, y = near[move]
        moves += move
        if rng.random() < 0.3:
            sushi.append((max(x, 0), max(y, 0)))
    return moves, sushi or [(rng.randrange(size), rng.randrange(size))]


def snake_file(moves, sushi):
    return (moves + "\n\n" + "".join(f"{x},{y}\n" for x, y in sushi)).encode()


def _each_line(change):
    return lambda text: "\n".join(change(line) for line in text.split("\n"))


def _spaced(line):
    return " ".join(line) if re.fullmatch("[<>^vAB]+", line) else line


# One of each group at most, in this order.
_HARMLESS = [
    [_each_line(_spaced), _each_line(lambda line: _spaced(line).replace(" ", "\t"))],
    [str.upper, str.lower],
    [
        lambda text: text.replace(",", ", "),
        lambda text: text.replace(",", ";"),
        lambda text: text.replace(",", "\t"),
        lambda text: re.sub(r"(\d+,\d+)", r"(\1)", text),
    ],
    [
        html.escape,
        lambda text: text.translate(str.maketrans("<>^v", "←→↑↓")),
        lambda text: text.replace("^", "ˆ"),
        lambda text: text.translate(str.maketrans("<>0123456789", "＜＞０１２３４５６７８９")),
    ],
    [lambda text: text.replace("\n", "\n\n"), str.strip, lambda text: f"\n\n{text}\n\n\n"],
    [_each_line(lambda line: f"    {line}"), _each_line(lambda line: f"\t{line}\u00a0")],
    [lambda text: f"```text\n{text}\n```\n", lambda text: f"<pre>{text}</pre>"],
    [lambda text: f"Week 3, second puzzle\n{text}", lambda text: f"# from the site\n{text}"],
    [lambda text: f"{text}\nGood luck!\n", lambda text: f"{text}\n// 2 of 3\n"],
    [_each_line(lambda line: f"\u200b{line}\u2060"), _each_line(lambda line: f"{line}  ")],
    [lambda text: text.replace("\n", "\r\n"), lambda text: text.replace("\n", "\r")],
]


def harmlessly_changed(rng, puzzle):
    text = puzzle.decode()
    for group in _HARMLESS:
        if rng.random() < 0.35:
            text = rng.choice(group)(text)
    return text.encode(rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16", "utf-32"]))


def _grouped(line):
    return re.sub("([<>^vAB]{3})(?=.)", r"\1 ", line)


def _swap(old, new):
    return lambda text: text.translate(str.maketrans(old, new))


# Ways to write a whole file, each with the way back to the clean file.
HABITS = {
    "clean": (str, str),
    "Windows": (lambda text: text.replace("\n", "\r\n"), lambda text: text.replace("\r", "\n")),
    "indented": (_each_line(lambda line: f"  {line} "), str),
    "capitals": (str.upper, lambda text: text.replace("V", "v")),
    "small letters": (str.lower, _swap("ab", "AB")),
    "arrows": (_swap("<>^v", "←→↑↓"), _swap("←→↑↓", "<>^v")),
    "entities": (html.escape, lambda text: text.replace("&lt;", "<").replace("&gt;", ">")),
    "spaced": (
        _each_line(_spaced),
        lambda text: re.sub(r"(?m)^\s*\S(?: \S)+\s*$", _without_spaces, text),
    ),
    "grouped": (
        _each_line(_grouped),
        lambda text: re.sub(r"(?m)^\s*(?:\S{3} )+\S{1,3}\s*$", _without_spaces, text),
    ),
    "comma and space": (lambda text: text.replace(",", ", "), lambda text: text.replace(", ", ",")),
    "semicolons": (_swap(",", ";"), _swap(";", ",")),
    "tabs": (_swap(",", "\t"), lambda text: re.sub(r"(?<=\d)\t(?=\d)", ",", text)),
    "brackets": (
        lambda text: re.sub(r"(\d+,\d+)", r"(\1)", text),
        lambda text: re.sub(r"\(\n?(\d+,\d+)\n?\)", r"\1", text),
    ),
    "quoted": (
        lambda text: re.sub("(.+)", r'"\1"', text),
        lambda text: re.sub('"\n?([^"\n]+)\n?"', r"\1", text),
    ),
    "padded": (
        lambda text: re.sub(r"\b(\d)\b", r"0\1", text),
        lambda text: re.sub(r"\b0(\d)\b", r"\1", text),
    ),
    "decimals": (
        lambda text: re.sub(r"(\d+)", r"\1.0", text),
        lambda text: re.sub(r"\.0\b", "", text),
    ),
    "spreadsheet": (
        lambda text: text.replace("\n\n", ",\n,\n"),
        lambda text: re.sub(r"\A([^,]*),\s*\n *,", "\\1\n", text),
    ),
}
# The last are an arrow, a triangle, » for >>, a Cyrillic A, a wide 1, a bullet and unseen ones.
TYPOS = string.printable[:95] + "\t\n→▲»\u0410\uff11•\u00a0\u200b\u00ad\ufe0f"


def _without_spaces(found):
    return found[0].replace(" ", "")


def single_typos(text):
    """Every way to replace or insert one character, as (offset, characters replaced, typo)."""
    return list(product(range(len(text) + 1), (0, 1), TYPOS))


def damaged(rng, data):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 1, 1, 1, 4, len(data)])
        data[start:end] = rng.choice(
            [
                b"",
                rng.randbytes(rng.choice([1, 1, 4])),
                bytes(rng.choices(b"<>^vAB,;-#&0123456789 \n\r\t", k=rng.randint(1, 3))),
                data[rng.randrange(len(data) + 1) :][:20],
            ]
        )
    return bytes(data)
