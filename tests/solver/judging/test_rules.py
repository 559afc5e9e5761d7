"""The manual's rules that say which files are answers, and what a pairing may prove."""

import json

import pytest

from tests.support.samples import CYCLE, SUSHI, write

GIVEN = {"cases/1.in": SUSHI}


@pytest.fixture
def solve(puzzledrop, tmp_path):
    """Gives the verdicts of the puzzles called `1.in`, and the status."""

    def run(files, *arguments):
        write(tmp_path, files)
        ran = puzzledrop("solve", "--json", *arguments)
        documents = map(json.loads, ran.stdout.splitlines())
        found = [each for each in documents if each["source"]["name"].endswith("1.in")]
        return " ".join(each.get("verdict", each["status"]) for each in found), ran.exit_code

    return run


@pytest.fixture
def hand_in(solve):
    def run(files, given=GIVEN):
        own = {f"class/ann/{name}": data for name, data in files.items()}
        return solve(given | own, "cases", "--answers=class")

    return run


@pytest.mark.parametrize(
    ("name", "data", "is_an_answer"),
    [
        ("testdata.yaml", b"accept_score: 0\n", False),
        ("testdata.yaml", b"flags: group=g1 n=3\n", False),
        ("README.md", b"Class: 7\n", False),
        ("README.txt", b"I tried my best\n", False),
        ("notes.txt", b"Hours spent: 3\n", False),
        ("Makefile", b"all:\n\tcc a.c\n", False),
        ("notes.md", b"Written in\n2026\n", False),
        ("notes.txt", b"cykel\n", True),
        ("mine.md", b"238\n", True),
        ("mine.md", b"Answer: cykel\n", True),
        ("mine.md", b"Mitt svar = cykel\n", True),
        ("mine.md", b"Part 1: 238\nPart 2: not done\n", True),
        ("answer.py", b"238\n", False),
        ("answer.yml", b"cykel\n", True),
        ("answers.csv", b"I think it is cykel\n", True),
        ("final.out", b"Class: 7\n", True),
    ],
)
def test_which_files_put_a_right_answer_in_doubt(solve, hand_in, name, data, is_an_answer):
    expected = ("unchecked", 1) if is_an_answer else ("correct", 0)
    own = {"1.out": b"sushi", name: data}
    assert hand_in(own) == expected
    assert solve({"class/ann/1.in": SUSHI}, "class/ann") == expected
    assert solve({}, *(f"class/ann/{each}" for each in ("1.in", *own))) == expected


@pytest.mark.parametrize("name", ["_SUCCESS", "week1_$folder$"])
def test_an_empty_marker_is_skipped_in_a_folder_as_in_a_bucket(solve, name):
    assert solve({"w/1.in": SUSHI, f"w/{name}": b""}, "w") == ("solved", 0)


def test_a_file_that_should_have_been_a_puzzle_is_still_rejected(solve):
    assert solve({"w/1.in": SUSHI, "w/day7.txt": b"Please log in"}, "w") == ("solved", 1)


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({"1.out": b"sushi", "tests/sample.in": CYCLE, "tests/sample.ans": b"cykel"}, "correct"),
        ({"1.out": b"sushi", "t/input.txt": CYCLE, "t/output.txt": b"cykel"}, "correct"),
        ({"tests/sample.in": SUSHI.replace(b"B", b"<"), "tests/sample.ans": b"sushi"}, "missing"),
        ({"input.txt": SUSHI.replace(b"\n", b"\r\n"), "output.txt": b"cykel"}, "wrong"),
        ({"1.in": CYCLE, "1.out": b"cykel"}, "wrong"),
        ({"1.out": b"sushi", "tests/sample.ans": b"cykel"}, "unchecked"),
    ],
)
def test_an_answer_may_belong_to_a_pupils_own_puzzle(hand_in, files, verdict):
    assert hand_in(files)[0] == verdict


@pytest.mark.parametrize(
    ("name", "data", "verdict"),
    [
        ("sample_output.txt", b"sushi", "correct"),
        ("sample_output.txt", b"cykel", "unchecked"),
        ("mine.out", b"", "unchecked"),
        ("output.txt", b"cykel", "wrong"),
        ("work/Answer.txt", b"cykel", "wrong"),
    ],
)
def test_a_guess_may_confirm_and_never_condemn(solve, hand_in, name, data, verdict):
    assert hand_in({name: data})[0] == verdict
    assert solve({"class/ann/1.in": SUSHI}, "class/ann")[0] == verdict


def test_a_hand_in_with_only_a_note_is_missing(hand_in):
    assert hand_in({"notes.txt": b"Hours spent: 3"}) == ("missing", 1)


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({"1.in": SUSHI, "1.ans": b"sushi\r\n"}, "unchecked"),
        ({"1.in": SUSHI, "1.ans": b"sushi\n", "1.out": b"sushi\n"}, "correct"),
        ({"1.in": SUSHI, "1.ans": b"Answer: sushi\n"}, "correct"),
        ({"1.in": SUSHI, "1.out": b"sushi\n"}, "correct"),
        ({"1.ans": b"sushi\n"}, "correct"),
    ],
)
def test_a_starter_kit_that_comes_back_is_not_correct(hand_in, files, verdict):
    assert hand_in(files, GIVEN | {"cases/1.ans": b"sushi\n"})[0] == verdict


def test_a_named_file_beside_an_empty_answer_gets_the_verdict_of_its_folder(solve):
    assert solve({"1.in": SUSHI, "1.out": b""}, "1.in") == ("wrong", 1)
    assert solve({}, ".") == ("wrong", 1)


def test_the_nearest_puzzle_is_found_from_an_absolute_path(solve, tmp_path):
    files = {"c/a/1.in": SUSHI, "c/a/mine/1.out": b"cykel", "c/b/1.in": SUSHI}
    assert solve(files | {"c/b/1.out": b"sushi"}, tmp_path / "c") == ("wrong correct", 1)


def test_a_named_file_finds_a_twin_folder_from_inside_its_own(solve, tmp_path, monkeypatch):
    write(tmp_path, {"input/1.in": SUSHI, "output/1.txt": b"cykel"})
    monkeypatch.chdir("input")
    assert solve({}, "1.in") == ("wrong", 1)


def test_a_second_copy_of_an_answer_puts_only_its_own_puzzle_in_doubt(solve):
    files = {"1.in": SUSHI, "1.out": b"sushi", "21.in": SUSHI, "21.out": b"sushi"}
    assert solve(files | {"21 (1).out": b"cykel"}, ".") == ("correct unchecked", 1)
