"""A class's hand-ins, as a learning platform exports them, with what each should come to."""

import random
from collections import Counter

from tests.support.files.packers import as_zip
from tests.support.samples import CYCLE, SAMURAI, SUSHI, snake_that_eats

PUZZLES = {"1": (SUSHI, "sushi"), "2": (SAMURAI, "samuraj"), "3": (CYCLE, "cykel")}
PUZZLES |= {str(count): (snake_that_eats(count), str(count)) for count in range(4, 9)}
WRONG = {"1": "cykel", "2": "sushi", "3": "samuraj"}
LAYOUTS = [
    ("{}.in", "{}.ans"),
    ("tests/{}.in", "tests/{}.OUT"),
    ("input/input{}.txt", "output/output{}.txt"),
    ("{}.in.txt", "{}.ans.txt"),
]


def export(with_inputs):
    """The files, and each hand-in's counts: correct, wrong, missing and rejected."""
    rng, files, counts = random.Random(12), {}, {}
    for pupil in range(30):
        name, (puzzle_name, answer_name) = f"pupil_{101 + pupil}_file", rng.choice(LAYOUTS)
        own, grades = {"solution.py": b"print(1)\n"}, Counter()
        for case, (puzzle, answer) in PUZZLES.items():
            hardness = 12 if case == "2" else 1
            (grade,) = rng.choices(["correct", "wrong", "missing"], [20, hardness, 1])
            grades[grade] += 1
            if with_inputs:
                own[puzzle_name.format(case)] = puzzle
            if grade != "missing":
                said = answer if grade == "correct" else WRONG.get(case, "99")
                own[answer_name.format(case)] = f"{said}\r\n".encode()
        counts[name] = [grades["correct"], grades["wrong"], grades["missing"], 0]
        inside = {"work.zip": as_zip(own)} if pupil < 20 else own
        files |= {f"{name}/{path}": data for path, data in inside.items()}
    return files, counts
