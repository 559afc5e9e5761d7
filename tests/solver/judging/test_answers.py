"""`correct` and `wrong` are always true. The cases in `answers.json` are model-labelled."""

import json
import random

import pytest

from puzzledrop.classroom import tries
from solver import PuzzleError
from tests.support.files.hard_uploads import ANSWERS
from tests.support.files.judging import judge
from tests.support.files.packers import as_zip
from tests.support.samples import CASES, EXAMPLES, SAMURAI, SNAKE, SUSHI, write

HARD = json.loads((CASES / "answers.json").read_bytes())
PUZZLES = {"snake": (EXAMPLES / "snake-full-size.in").read_bytes(), "map": SUSHI}  # 238, 16, 1248
ALLOWED = {
    "correct": {"correct"},
    "wrong": {"wrong"},
    "never wrong": {"correct", "unchecked"},
    "never correct": {"wrong", "unchecked"},
}
PART_NAMES = [
    *("Part {}", "part{}", "P{}", "Del {}", "Teil {}", "Partie {} ", "Osa {}", "Часть {}"),
    *("{}. osa", "第{}部分", "भाग {}", "الجزء {}", "Part {} answer", "**Part {}**", "[{}]", "{}"),
]


def judged(puzzle, texts):
    files = {}
    for number, text in enumerate(texts):
        files |= {f"{number:04}.in": puzzle, f"{number:04}.ans": text.encode()}
    return dict(zip(texts, judge(as_zip(files))["members"], strict=True))


def verdicts(puzzle, texts):
    return {text: member["verdict"] for text, member in judged(puzzle, texts).items()}


@pytest.mark.parametrize("group", ALLOWED)
@pytest.mark.parametrize("puzzle", PUZZLES)
def test_no_hard_file_is_misjudged(puzzle, group):
    found = verdicts(PUZZLES[puzzle], HARD[puzzle][group])
    assert {text: verdict for text, verdict in found.items() if verdict not in ALLOWED[group]} == {}


def test_answers_as_people_write_them():
    assert verdicts(SNAKE, [text for text, _ in ANSWERS]) == dict(ANSWERS)


def test_a_letter_numbers_no_part_of_a_map():
    assert verdicts(SAMURAI, ["B: samuraj", "B: sushi"]) == {
        "B: samuraj": "correct",
        "B: sushi": "wrong",
    }


def test_numbered_parts_in_any_language_and_order_get_a_true_verdict():
    rng = random.Random(32)
    expected = {}
    for _ in range(300):
        name = rng.choice(PART_NAMES) + rng.choice([": ", " = ", " -> ", "：", ":\n"])
        values = {1: 7, 2: 7, 3: 18}
        parts = rng.sample(sorted(values), rng.randint(1, 3))
        verdict = rng.choice(["correct", "wrong"])
        if verdict == "wrong":
            values[rng.choice(parts)] = rng.choice([0, 8, -7, 180])
        ending = rng.choice(["", " (1.5 ms)", "\x1b[0m", "\r"])
        lines = [f"{name.format(part)}{values[part]}{ending}" for part in parts]
        if name[0] in "[{" and name.endswith("\n"):  # `1:` above `7` is no heading, but bare values
            continue
        expected["\n".join(lines)] = verdict
    assert verdicts(SNAKE, list(expected)) == expected


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Teil eins: 238\nTeil zwei: 16", "correct"),
        ("第二部分：16", "correct"),
        ("Part B: 17", "wrong"),
        ("A: 238\nB: 16\nC: 1248", "correct"),
        ("I) 238\nII) 17", "wrong"),
        ("A: 250", "wrong"),
        ("B: 16", "correct"),
        ("B: 238", "unchecked"),
        ("२३८", "correct"),
        ("16", "unchecked"),
        ("16\n1248", "unchecked"),
        ("1248\n16", "wrong"),
        ("17", "wrong"),
        ("Part 1: 16", "wrong"),
        ("--- Day 7 ---\nPart 1: 238", "correct"),
        ("--- Day 2 ---\nPart 1: 238", "correct"),
        ("Snake\nMoves: 5000\nPart 1: 238\nPart 2: 16", "correct"),
        ("--- Day 7 ---\nPart 1: 239", "wrong"),
        ("--- Day 7 ---\nPart 2: 16", "unchecked"),
        ("Answer: 239\nPart 1: 238", "unchecked"),
        ("The answer is 99\nPart 1: 238", "unchecked"),
        ("Second part: about 17\nPart 1: 238", "unchecked"),
        ("17 (part 2)\nPart 1: 238", "unchecked"),
        ("Del 2: 17 steg\nPart 1: 238", "unchecked"),
        ("Day 7, part 1\n2026-01-02 10:15:01 started\nPart 1: 238", "correct"),
        ("--- Day 3 ---\n2024\nPart 1: 238", "unchecked"),
        ("239\nPart 1: 238", "unchecked"),
        ("Part 1: 239 (first try)\nPart 1: 238", "unchecked"),
        ("Part 2: about 17\nPart 1: 238", "unchecked"),
        ("Part 1: 238 in 3ms", "correct"),
        ("Part 1: 238 (took 0.2 s)\nPart 2: 17 in 3ms", "wrong"),
        ("Length: 16", "unchecked"),
        ("Length: 17", "wrong"),
        ("Day 2: 238", "unchecked"),
        ("Length at first bite: 16", "unchecked"),
        ("The second of the answers: 238", "unchecked"),
        ("Move 1: 0\nMove 2: 1\nMove 3: 1\nEaten 238, length 16, score 1248", "unchecked"),
        ("Move 1: 0\nMove 2: 1\nMove 3: 1\n238", "unchecked"),
        ("238\n16\n1.248", "unchecked"),
        ("1,248", "unchecked"),
        ("238,0", "unchecked"),
        ("[1] 238", "unchecked"),
        ("[1] 239", "wrong"),
        ("1;238", "unchecked"),
        ("1.238\n2.16\n3.1248", "unchecked"),
        ("238\n16\n0.003", "unchecked"),
        ("239\n0.003", "wrong"),
        ("238\n17.0", "wrong"),
        ("238.5", "wrong"),
        ("Part 1: 238\nPart 2: 16\nPart 3: 1248\nPart 1: 239 (corrected)", "unchecked"),
        ("Part 1: 238\nPart 2: 16\nPart 3: 1248\nPart 1: done after 2500 moves", "correct"),
        ("x != 238", "unchecked"),
        ("x >= 238", "unchecked"),
        ("238\nNone (3 ms)", "unchecked"),
        ("238\n-", "unchecked"),
        ("Time: 3 ms", "unchecked"),
        ('{\n  "part1": 238,\n  "part2": 16\n}', "correct"),
    ],
)
def test_what_has_a_second_fair_reading_is_unchecked(text, verdict):
    assert verdicts(PUZZLES["snake"], [text]) == {text: verdict}


@pytest.mark.parametrize(
    ("name", "data", "verdict"),
    [
        ("1.out", b"\0\0\0\1cykel", "unchecked"),
        ("1.out", b"\x7fELF\2\1\1\0\0\0", None),
        ("2.out", b"samuraj", None),
        ("1.out.rtf", rb"{\rtf1 cykel}", None),
    ],
    ids=["no text", "a program", "another case's", "a document"],
)
def test_a_file_that_cannot_be_compared_is_never_wrong(name, data, verdict):
    (member,) = judge(as_zip({"1.in": SUSHI, name: data}))["members"]
    assert member.get("verdict") == verdict


@pytest.mark.parametrize(
    ("name", "status"),
    [("2.out", 1), ("1.out.rtf", 1), ("Answers.docx", 1), ("solution.pdf", 0), ("about.pdf", 0)],
)
def test_an_answer_that_was_not_compared_gives_status_1(puzzledrop, tmp_path, name, status):
    write(tmp_path, {"work/1.in": SUSHI, f"work/{name}": b"{\\rtf1 cykel}"})
    assert puzzledrop("solve", "work").exit_code == status


@pytest.mark.parametrize(
    ("puzzle", "text", "form"),
    [(SNAKE, "7\nNone", '"Part 1: VALUE"'), (SUSHI, "None", "one of sushi, samuraj, cykel")],
    ids=["snake", "map"],
)
def test_an_unchecked_answer_quotes_its_line_shows_a_form_and_gives_status_1(
    puzzledrop, tmp_path, puzzle, text, form
):
    write(tmp_path, {"a.in": puzzle, "a.out": text.encode()})
    run = puzzledrop("solve", "a.in")
    assert 'unchecked: a.out: The line "None"' in run.stderr
    assert form in run.stderr
    assert run.exit_code == 1


@pytest.mark.parametrize(
    ("puzzle", "part", "typed", "values"),
    [
        ("pet_snake", 2, " 16. ", "16"),
        ("pet_snake", 2, "Del 2: 16", "16"),
        ("pet_snake", 2, "", ""),
        ("treasure_map", 1, "[" + "'Sushi', " * 9 + "'cykel']", "sushi " * 9 + "cykel"),
        (
            "treasure_map",
            1,
            "".join(f"{n}. cykel\n" for n in range(1, 11)),
            " ".join(["cykel"] * 10),
        ),
    ],
)
def test_the_pages_boxes_take_the_same_forms(puzzle, part, typed, values):
    assert tries.tidied(puzzle, part, typed, lambda: ["238", "16", "1248"]) == values


@pytest.mark.parametrize("typed", ["Part 3: 16", "16 or 17", "1,248", "1.248", "0.016"])
def test_and_refuse_the_rest(typed):
    with pytest.raises(PuzzleError, match=r"art 2"):
        tries.tidied("pet_snake", 2, typed, lambda: ["238", "16", "1248"])
