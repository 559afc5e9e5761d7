"""Random exports of a class that answered three snakes, perhaps with one wrong answer in them."""

from dataclasses import dataclass

from solver import solve
from tests.support.files.packers import as_zip
from tests.support.samples import snake_that_eats

PUZZLES = {str(case): snake_that_eats(case + 3) for case in (1, 2, 3)}
RIGHT = {
    case: [solve(data).details[f"part{part}"] for part in (1, 2, 3)]
    for case, data in PUZZLES.items()
}
FORMS = [
    "{0}\n{1}\n{2}\n",
    "{0} {1} {2}",
    "[{0}, {1}, {2}]\r\n",
    "Part 1: {0}\nPart 2: {1}\nPart 3: {2}\n",
    "Uppgift 3: {2}\nUppgift 2: {1}\nUppgift 1: {0}\n",
    "Teil 1 = {0} (12 ms)\nTeil 2 = {1} (3 ms)\nTeil 3 = {2} (4 ms)\n",
    "\x1b[32mPart One\x1b[0m\n{0}\nPart Two\n{1}\nPart Three\n{2}\n",
    "Reading the input...\nPart 1: {0}\nPart 2: {1}\nPart 3: {2}\nDone\n",
]
ODD_FORMS = ["Eaten: {0}\nLength: {1}\nProduct: {2}\n", "I got {0}, then {1}, and maybe {2}"]
NAMES = ["{}.out", "0{}.out", "out/{}.txt", "work/output{}.txt", "{}.ans", "a/b/{}.OUT", "{}.txt"]
MISNAMED = ["my_output{}.txt", "{} (1).out", "x{}.txt", "svar{}", "{}.md", "{}.log", "mine/{}.in"]
CLUTTER = {
    "notes.txt": b"I tried my best",
    "main.py": b"part1 = 0\nprint(part1)\n",
    "a.out": b"\x7fELF\0",
}
LAYOUTS = {
    "folders": "{name}/",
    "wrapped": "export/Week 3/{name}/",
    "grouped": "7{group}/{name}/",
    "zipped": "{name}.zip",
    "flat": "{name}-",
    "canvas": "{name}_1{number}_90{number}_",
    "canvas, zipped": "{name}_1{number}_90{number}_work.zip",
    "moodle": "{name}_10{number}_assignsubmission_file/",
    "teams": "Submitted files/{name}/Week 3/Version 10/",
}


@dataclass(frozen=True)
class Export:
    files: dict[str, bytes]
    options: list[str]
    wrong_path: str | None  # as a report names it, below the export
    wrong_place: str | None  # how the paths of its owner's files start


def random_export(rng, has_a_wrong_answer, with_inputs=False):
    layout = rng.choice(sorted(LAYOUTS))
    pupils = rng.sample(["ann", "Åsa Ö", "sol", "Ans", "bob.v2", "cy"], rng.randint(1, 4))
    culprit = rng.choice(pupils) if has_a_wrong_answer else None
    files = {}
    wrong_path = None
    wrong_place = None
    for number, name in enumerate(pupils):
        own = _right_hand_in(rng, with_inputs)
        place = LAYOUTS[layout].format(name=name, number=number, group="AB"[number % 2])
        is_zipped = place.endswith(".zip")
        if name == culprit:
            wrong_name = _plant_a_wrong_answer(rng, own)
            wrong_place = place
            wrong_path = f"{place}/{wrong_name}" if is_zipped else place + wrong_name
        if is_zipped:
            files[place] = as_zip(own)
        else:
            files |= {place + path: data for path, data in own.items()}
        if layout == "teams" and not with_inputs:
            files[place.replace("Version 10", "Version 2") + "1.out"] = b"0 0 0"
    options = ["--hand-in", "teams"] if layout == "teams" else []
    return Export(files, options, wrong_path, wrong_place)


def _right_hand_in(rng, with_inputs):
    name = rng.choice(NAMES * 3 + MISNAMED[:-1])
    form = rng.choice(FORMS * 3 + ODD_FORMS)
    has_the_key = rng.random() < 0.4
    has_inputs = with_inputs or rng.random() < 0.3
    files = dict(rng.sample(sorted(CLUTTER.items()), rng.randint(0, 2)))
    for case, parts in RIGHT.items():
        files[name.format(case)] = form.format(*parts).encode()
        if has_the_key:
            files[f"tests/{case}.ans"] = FORMS[0].format(*parts).encode()
        if has_inputs:
            files[f"{case}.in"] = PUZZLES[case]
    return files


def _plant_a_wrong_answer(rng, files):
    """Adds it to the files, perhaps in place of a right one, and gives its name."""
    case = rng.choice(sorted(RIGHT))
    parts = list(RIGHT[case])
    parts[rng.randrange(3)] += rng.choice([1, 10, 1000])
    name = rng.choice(NAMES + MISNAMED).format(case)
    # Where the name says nothing of an answer, the content must have an answer's form.
    forms = FORMS + ODD_FORMS if "out" in name.rpartition("/")[2] else FORMS
    files[name] = rng.choice(forms).format(*parts).encode()
    return name
