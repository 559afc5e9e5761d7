import pytest

from tests.support.hard_uploads import ANSWERS, LAYOUTS
from tests.support.judging import judge, outcomes, skipped
from tests.support.packers import as_zip
from tests.support.samples import CYCLE, SNAKE, SUSHI, TYPO


@pytest.mark.parametrize(
    "layout",
    LAYOUTS,
)
def test_a_layout(layout):
    puzzle, answer = layout.split()
    files = {puzzle.format(1): SUSHI, answer.format(1): b"sushi", "elsewhere/x.py": b""}
    document = judge(as_zip(files | {puzzle.format(2): CYCLE, answer.format(2): b"sushi"}))
    assert outcomes(document) == {puzzle.format(1): "correct", puzzle.format(2): "wrong"}
    assert skipped(document).keys() == {"elsewhere/x.py"}


def test_inputs_and_answers_may_be_in_archives_of_their_own():
    files = {"inputs.zip": as_zip({"1.txt": SUSHI}), "outputs.zip": as_zip({"1.txt": b"cykel"})}
    assert outcomes(judge(as_zip(files))) == {"inputs.zip/1.txt": "wrong"}


@pytest.mark.parametrize(("first", "second"), [("A", "a"), ("way-in", "way-out"), ("1", "-1")])
def test_names_that_are_alike_keep_their_own_answers(first, second):
    files = {f"{first}.in": SUSHI, f"{first}.out": b"sushi"}
    document = judge(as_zip(files | {f"{second}.in": CYCLE, f"{second}.out": b"cykel"}))
    assert set(outcomes(document).values()) == {"correct"}


@pytest.mark.parametrize(
    "names", [("1_2.in", "12.out"), ("a/1.in", "b/1.out"), ("😀.in", "😁.out")]
)
def test_what_differs_in_more_than_its_role_is_left_over(names):
    document = judge(as_zip(dict(zip(names, (SUSHI, b"cykel"), strict=True))))
    assert outcomes(document) == {names[0]: "sushi"}
    assert skipped(document) == {names[1]: "an answer file with no input"}


def test_ans_wins_where_there_are_two():
    document = judge(as_zip({"1.in": SUSHI, "1.ans": b"sushi", "1.out": b"cykel"}))
    assert outcomes(document) == {"1.in": "correct"}
    assert skipped(document) == {"1.out": "1.ans is used in its place"}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"1.in": SUSHI, "1.out": b"sushi", "1.sol": b"cykel"}, "2 answer files fit 1.in"),
        ({"1.in": SUSHI, "in/1.txt": CYCLE, "out/1.txt": b"cykel"}, "out/1.txt fits 2 puzzles"),
    ],
)
def test_an_ambiguous_pairing_gives_its_cause_and_no_verdict(files, cause):
    document = judge(as_zip(files))
    assert all(cause in reason for reason in skipped(document).values())
    assert len(document["members"]) + len(document["skipped"]) == len(files)
    assert document["summary"]["correct"] == document["summary"]["wrong"] == 0


def test_a_puzzle_is_one_whatever_its_folder_is_called():
    files = {"results/1.txt": SUSHI, "results/2.txt": TYPO, "out/3.in": b"", "a.txt": SUSHI}
    assert list(outcomes(judge(as_zip(files))).values()) == ["sushi", "empty", "sushi", "malformed"]


@pytest.mark.parametrize(
    ("text", "verdict"),
    ANSWERS,
)
def test_an_answer_as_people_write_it(text, verdict):
    assert outcomes(judge(as_zip({"a.in": SNAKE, "a.ans": text.encode()}))) == {"a.in": verdict}
