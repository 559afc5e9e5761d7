"""Answers for named files, `--answers`, and the counts of a class."""

import json
import re

import pytest

from tests.support.files import class_export
from tests.support.files.packers import as_zip
from tests.support.samples import CYCLE, SNAKE, SUSHI, TYPO, write
from tests.support.schema import checked

both = pytest.mark.parametrize("command", ["solve", pytest.param("submit", marks=pytest.mark.slow)])
INPUTS = {f"tests/{name}.in": data for name, (data, _) in class_export.PUZZLES.items()}


def tallies(run):
    """Gives each row's numbers that are not zero, by column."""
    header, *lines = run.stdout.split("\n\n")[1].splitlines()
    columns = re.split("  +", header)[1:]
    rows = {}
    for line in lines:
        name, *numbers = line.rsplit(None, len(columns))
        rows[name] = {title: int(n) for title, n in zip(columns, numbers, strict=True) if int(n)}
    return rows


def counts(run, unanswered="missing"):
    """Gives each hand-in's numbers of correct, wrong, missing and rejected puzzles."""
    rows = tallies(run)
    assert not any("unchecked" in row for row in rows.values())
    columns = ("correct", "wrong", unanswered, "rejected")
    return {name: [row.get(column, 0) for column in columns] for name, row in rows.items()}


def verdicts(run):
    results = [checked(json.loads(line)) for line in run.stdout.splitlines()]
    return {(r.get("hand_in"), r["source"]["name"]): r.get("verdict", r["status"]) for r in results}


@both
@pytest.mark.parametrize("packed", [False, True], ids=["folder", "zip"])
def test_an_export_of_30_hand_ins_gives_each_its_counts(puzzledrop, tmp_path, command, packed):
    files, expected = class_export.export(with_inputs=True)
    if packed:
        write(tmp_path, {"export": as_zip(files)})
    else:
        write(tmp_path / "export", files)
    run = puzzledrop(command, "export")
    assert counts(run, unanswered="solved") == expected
    assert run.exit_code == 1
    assert len(run.stderr.splitlines()) == 1  # 30 times solution.py


@pytest.mark.parametrize("form", ["folder", "zip", "zip of the folder", "with their inputs"])
def test_30_hand_ins_against_one_set_of_inputs(puzzledrop, tmp_path, form):
    files, expected = class_export.export(with_inputs=form == "with their inputs")
    in_folder = {f"export/{name}": data for name, data in files.items()}
    write(tmp_path, INPUTS)
    if form == "zip":
        write(tmp_path, {"export": as_zip(files)})
    elif form == "zip of the folder":
        write(tmp_path, {"export": as_zip(in_folder)})
    else:
        write(tmp_path, in_folder)
    run = puzzledrop("solve", "tests", "--answers", "export")
    assert counts(run) == expected
    assert run.exit_code == 1


@both
def test_json_has_a_document_for_each_puzzle_and_hand_in(puzzledrop, tmp_path, command):
    files = {"t/a.in": SUSHI, "t/a.ans": b"cykel", "t/b.in": TYPO, "in/ann/a.txt": b"sushi"}
    write(tmp_path, files | {"in/bob.zip": as_zip({"a.out": b"cykel", "c.out": b"7"})})
    (tmp_path / "in/cat").mkdir()
    run = puzzledrop(command, "t", "--answers", "in", "--json")
    rejected = {(name, "t/b.in"): "rejected" for name in ("ann", "bob.zip", "cat")}
    assert verdicts(run) == rejected | {
        ("ann", "t/a.in"): "correct",
        ("bob.zip", "t/a.in"): "wrong",
        ("cat", "t/a.in"): "missing",
    }
    assert "in/bob.zip/c.out: unchecked: it fits no puzzle" in run.stderr
    assert "t/a.ans: unchecked: this key is wrong" in run.stderr


@pytest.mark.parametrize(("answers", "status"), [(["a.out", "b.out"], 0), (["a.out"], 1)])
def test_a_flat_folder_is_one_hand_in_even_among_the_inputs(puzzledrop, tmp_path, answers, status):
    write(tmp_path, {"a.in": SUSHI, "b.in": SUSHI} | {f"mine/{name}": b"sushi" for name in answers})
    run = puzzledrop("solve", ".", "--answers", "mine")
    assert counts(run) == {"mine": [len(answers), 0, 2 - len(answers), 0]}
    assert run.exit_code == status


def test_a_hand_in_keeps_its_groups_apart(puzzledrop, tmp_path):
    files = {
        "t/g1/1.in": SUSHI,
        "t/g2/1.in": CYCLE,
        "h/ann/g2/1.out": b"cykel",
        "h/bob/1.out": b"7",
    }
    run = puzzledrop("solve", write(tmp_path, files) / "t", "--answers", "h")
    assert tallies(run) == {"ann": {"correct": 1, "missing": 1}, "bob": {"unchecked": 2}}
    assert "h/bob/1.out: unchecked: it fits 2 puzzles" in run.stderr


@pytest.mark.parametrize(
    "line", ["1.in", "./1.in", "in/2.txt", "in out", "in/2.txt out/2.txt", "1.out 1.in 1.in"]
)
def test_a_named_file_finds_its_answer(puzzledrop, tmp_path, line):
    write(tmp_path, {"1.in": SNAKE, "1.out": b"8", "in/2.txt": SNAKE, "out/2.txt": b"8"})
    run = puzzledrop("solve", "--json", *line.split())
    assert set(verdicts(run).values()) == {"wrong"}
    assert run.stderr == ""


def test_a_named_file_does_not_take_its_neighbours_answer(puzzledrop, tmp_path):
    write(tmp_path, {"way-in.in": SUSHI, "way-out.in": CYCLE, "way-out.ans": b"cykel"})
    run = puzzledrop("solve", "way-in.in")
    assert run.stdout == "sushi\n"
    assert run.stderr == ""
    assert run.exit_code == 0


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ("sample/1.out secret/2.out", {"h": [2, 0, 0, 0]}),
        ("out/1.txt out/2.txt", {"h": [2, 0, 0, 0]}),
        ("ann/sample/1.out ann/secret/2.out", {"ann": [2, 0, 0, 0]}),
        ("week/ann/1.ans week/bob/1.out", {"ann": [1, 0, 1, 0], "bob": [1, 0, 1, 0]}),
        ("a/b/ann/1.out a/b/bob/1.out", {"ann": [1, 0, 1, 0], "bob": [1, 0, 1, 0]}),
        ("ann/week1/1.out ann/week2/2.out", {"week1": [1, 0, 1, 0], "week2": [1, 0, 1, 0]}),
        ("1.out 2.out src/main.py", {"h": [2, 0, 0, 0]}),
    ],
)
def test_folders_of_people_are_told_from_folders_of_cases(puzzledrop, tmp_path, answers, expected):
    write(tmp_path, {"t/sample/1.in": SUSHI, "t/secret/2.in": SUSHI})
    write(tmp_path / "h", dict.fromkeys(answers.split(), b"sushi"))
    assert counts(puzzledrop("solve", "t", "--answers", "h")) == expected


def test_the_inputs_may_lie_beside_the_hand_ins(puzzledrop, tmp_path):
    write(tmp_path, {"given/1.in": SUSHI, "given/1.ans": b"sushi", "ann/1.out": b"cykel"})
    assert counts(puzzledrop("solve", "given", "--answers", ".")) == {"ann": [0, 1, 0, 0]}


def test_one_puzzle_and_one_answer_file_pair_whatever_their_names(puzzledrop, tmp_path):
    write(tmp_path, {"mine.txt": b"cykel"})
    run = puzzledrop("solve", "-", "--answers", "mine.txt", input=SUSHI)
    assert counts(run) == {"mine.txt": [0, 1, 0, 0]}
