import pytest

from tests.support.files.hard_uploads import LAYOUTS
from tests.support.files.judging import judge, outcomes, skipped
from tests.support.files.odd_archives import raw_zip
from tests.support.files.packers import as_zip
from tests.support.samples import CYCLE, SUSHI, TYPO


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
    "names", [("1_2.in", "12.out"), ("1.in", "1 (1).out"), ("😀.in", "😁.out")]
)
def test_what_differs_in_more_than_its_role_is_left_over(names):
    document = judge(as_zip({names[0]: SUSHI, names[1]: b"cykel", "x.in": SUSHI}))
    assert outcomes(document) == {names[0]: "sushi", "x.in": "sushi"}
    assert document["summary"]["unchecked"] == 1
    assert skipped(document).keys() == {names[1]}


@pytest.mark.parametrize("wrong", ["1.ans", "1.out", "out/01.txt"])
def test_no_answer_file_beats_another(wrong):
    files = {"1.in": SUSHI} | dict.fromkeys(["1.ans", "1.out", "out/01.txt"], b"sushi")
    (member,) = judge(as_zip(files | {wrong: b"cykel"}))["members"]
    assert member["verdict"] == "wrong"
    assert member["expected"] == ["cykel"]
    assert [file["name"] for file in member["answer_files"] if file["verdict"] == "wrong"] == [
        wrong
    ]


def test_two_members_of_one_name_are_both_compared():
    members = [(b"1.in", SUSHI), (b"1.out", b"cykel"), (b"1.out", b"sushi")]
    assert outcomes(judge(raw_zip(members))) == {"1.in": "wrong"}


def test_an_answer_that_fits_two_puzzles_is_unchecked():
    document = judge(as_zip({"a/1.in": SUSHI, "b/1.txt": CYCLE, "out/1.out": b"cykel"}))
    assert "fits 2 puzzles" in skipped(document)["out/1.out"]
    assert document["summary"]["unchecked"] == 1
    assert document["summary"]["wrong"] == 0


@pytest.mark.parametrize(
    "files",
    [
        {"map.txt": SUSHI, "mine/output.txt": b"cykel"},
        {"ann/map.txt": SUSHI, "ann/answer.txt": b"cykel", "bob/map.txt": SUSHI},
        {"ann/1.in": SUSHI, "ann/mine/1.out": b"cykel", "bob/mine/1.in": SUSHI},
    ],
)
def test_an_answer_goes_to_the_lone_or_the_nearest_puzzle(files):
    assert list(outcomes(judge(as_zip(files))).values()) == ["wrong", "sushi"][: len(files) - 1]


@pytest.mark.parametrize(
    ("name", "data", "is_unchecked"),
    [
        ("a.out", b"\x7fELF\2\1\1\0" * 900, False),
        ("nohup.out", b"2026-01-02 12:30:01 started\n2026-01-02 12:30:02 done\n", True),
        ("output.txt", b"Compiling 3 files\nAll done\n", True),
        ("9.out", b"samurai", True),
        ("9.out", b"sushi or cykel", True),
        ("9.out", b"Part 1: 7 in 4ms\nDone", True),
        ("9.ans", b"debugging\n" * 200 + b"cykel", True),
    ],
)
def test_only_what_may_be_an_answer_is_unchecked(name, data, is_unchecked):
    document = judge(as_zip({"a.in": SUSHI, "b.in": SUSHI, name: data}))
    assert [entry["unchecked"] for entry in document["skipped"]] == [is_unchecked]


@pytest.mark.parametrize("pupil", ["ann", "sol", "Ans", "results"])
def test_a_pupils_name_changes_no_role(pupil):
    files = {f"{pupil}/1.txt": SUSHI, f"{pupil}/2.txt": b"", "bob/2.txt": SUSHI}
    assert outcomes(judge(as_zip(files)))[f"{pupil}/2.txt"] == "empty"


def test_a_puzzle_is_one_whatever_its_folder_is_called():
    files = {"results/1.txt": SUSHI, "results/2.txt": TYPO, "out/3.in": b"", "a.txt": SUSHI}
    assert list(outcomes(judge(as_zip(files))).values()) == ["sushi", "empty", "sushi", "malformed"]
