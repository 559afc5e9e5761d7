"""The board of one exercise, and of several."""

import re
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest

from puzzledrop.classroom.commands import board
from puzzledrop.classroom.pupil_inputs import PupilInput
from puzzledrop.stack.stored import buckets
from puzzledrop.text import width
from tests.support.page.classroom import answers_to, sheet
from tests.support.puzzles.contest import NUMBERS, problem


@pytest.mark.parametrize("names", [["w1"], ["w1", "w2"]])
def test_right_answers_appear_only_when_asked_for(coach, monkeypatch, names):
    monkeypatch.setattr(PupilInput, "answers", lambda *_: ("70001", "70002", "70003"))
    for name in names:
        ann, _ = coach.enrol("Ann\nBob", name=name).values()
        ann.check("70001", "5")

    def answers_by_format(*options):
        table = coach.run("board", *names, "--csv=b.csv", "--html=b.html", *options).stdout
        lines = coach.run("board", *names, "--json", *options).stdout
        texts = [table, lines, Path("b.csv").read_text("utf-8"), Path("b.html").read_text("utf-8")]
        return [set(re.findall(r"\b7000\d\b", text)) for text in texts]

    assert answers_by_format() == [set()] * 4
    assert answers_by_format("--show-answers") == [{"70001", "70002", "70003"}] * 4
    assert "part 2: 70002, but said 5" in coach.run("board", *names, "--show-answers").stdout


def test_a_case_within_the_types_tolerance_is_no_mistake(packages, coach, monkeypatch):
    monkeypatch.setattr(PupilInput, "answers", lambda *_: ("3.333333 2.5",))
    fields = f"tolerance=1e-4, cases_in_an_exercise=2, random_case=lambda rng: {NUMBERS!r}"
    packages.install("mean", problem("mean", fields))
    coach.enrol("Ann", puzzle="mean")["Ann"].check("3.3333 9")
    shown = coach.run("board", "w1", "--show-answers", "--csv=b.csv").stdout
    assert "3.333333 2.5, but case 2 said 9" in shown
    assert "tolerance" not in str([coach.board("--show-answers"), sheet("b.csv")])


@pytest.mark.parametrize("count", [1, 4])
@pytest.mark.parametrize("puzzle", ["pet_snake", "treasure_map"])
def test_it_fits_80_columns(coach, monkeypatch, puzzle, count):
    monkeypatch.setattr(PupilInput, "new", cache(PupilInput.new))  # one input does for all
    names = [f"week-{number}-{'x' * 50}" for number in range(count)]
    for name in names:
        roster = f"name\n{'李雷' * 40}\nMaximiliana {'von ' * 40}Habsburg"
        pupil, _ = coach.enrol(roster, puzzle=puzzle, name=name).values()
        guess = ["sushi " * 10] if puzzle == "treasure_map" else ["9" * 15] * 3
        assert pupil.check(*guess).ok
    shown = coach.run("board", *names, "--show-answers").stdout
    assert max(width(line) for line in shown.splitlines()) <= 80
    assert re.search("Maximiliana.*….*Habsburg", shown)
    assert all(name[:7] in shown for name in names[1:])


def test_several_exercises_make_one_grade_sheet(coach):
    an, _ = coach.enrol("name,id\nAn,4711\nBob,4712").values()
    an.check(*answers_to(an.download()))
    ann, _ = coach.enrol("name,id\nAnn,4711\nBob,4713", name="w2").values()
    ann.check(answers_to(ann.download())[0])

    assert [row["name"] for row in coach.board("w2")] == ["An", "Bob", "Ann", "Bob"]
    coach.run("exercise", "w1", "--rename", "An", "Ann")

    table = coach.run("board", "w1", "w2", "w1", "--csv=grades.csv").stdout
    assert table.splitlines() == [
        "name        solved  w1      w2",
        "Ann         4       3 of 3  1 of 3",
        "Bob (4712)  0       -",
        "Bob (4713)  0               -",
    ]
    columns = ("name", "id", "parts_solved", "w1_parts_solved", "w2_parts_solved")
    assert [[row[column] for column in columns] for row in sheet("grades.csv")] == [
        ["Ann", "4711", "4", "3", "1"],
        ["Bob", "4712", "0", "0", ""],
        ["Bob", "4713", "0", "", "0"],
    ]
    hers, _, _ = coach.board("w2")
    assert hers["parts_solved"] == 4
    assert hers["exercises"]["w2"]["solved"] == [1]
    assert "no exercise named w3" in coach.run("board", "w1", "w3").stderr


def test_watching_reads_only_what_is_new(coach, monkeypatch):
    ann, bob = coach.enrol("Ann\nBob").values()
    ann.check("1")
    reads = [0]  # in each round
    content = buckets.content

    def counted_content(*arguments):
        reads[-1] += 1
        return content(*arguments)

    def sleep(seconds):
        if len(reads) == 3:
            raise KeyboardInterrupt
        if len(reads) == 2:
            bob.check("1")
        reads.append(0)

    monkeypatch.setattr(board, "time", SimpleNamespace(sleep=sleep))
    monkeypatch.setattr(buckets, "content", counted_content)
    run = coach.run("board", "w1", "--watch")
    assert reads == [1, 0, 1]
    assert run.stdout.count("wrong (1)") == 3
    assert run.exit_code == 0


def test_a_watch_does_not_replace_a_sheet_that_was_saved_over_its_own(coach, monkeypatch):
    marks = b"name,mark\nAnn,A\n"
    latecomers = ["Bob"]

    def sleep(seconds):
        if not latecomers:
            raise KeyboardInterrupt
        Path("grades.csv").write_bytes(marks)
        coach.enrol(latecomers.pop())

    coach.enrol("Ann")
    monkeypatch.setattr(board, "time", SimpleNamespace(sleep=sleep))
    run = coach.run("board", "w1", "--watch", "--csv=grades.csv")
    assert run.exit_code == 2
    assert Path("grades.csv").read_bytes() == marks
