import pytest

from hungry_penguin import PUZZLE
from solver import Confidence, NotOffered, PuzzleError, Rng, Text

EXAMPLE = Text(PUZZLE.example)
HARD_CASES = dict(PUZZLE.hard_cases(Rng("a seed")))


def parts(source):
    _, details, _ = PUZZLE.solve(Text(source))
    return [details[name] for name in PUZZLE.parts]


def test_the_example_has_ten_steps_and_three_fish():
    assert parts(PUZZLE.example) == [10, 3]


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        ("against-the-edge", [0, 0]),
        ("against-a-rock", [1, 1]),
        ("same-fish-twice", [4, 1]),
        ("taller-than-wide", [7, 2]),
    ],
)
def test_a_hard_case_has_the_answers_that_the_rules_give(name, answers):
    assert parts(HARD_CASES[name].decode()) == answers


@pytest.mark.parametrize("source", ["2\n3\n>>v\nB<A\n", "penguins are birds\n", "10\n3\n"])
def test_other_files_are_left_to_other_types(source):
    assert PUZZLE.confidence(Text(source)) == Confidence.NONE


@pytest.mark.parametrize(
    ("source", "line", "column"),
    [
        ("penguin\n..\n", 1, None),
        ("penguin EX\n..\n", 1, None),
        ("penguin E\n", 2, None),
        ("penguin E\n#.\n", 2, None),
        ("penguin E\n..\n.?\n", 3, 2),
        ("penguin E\n..\n.\n", 3, None),
        ("penguin E\n" + "." * 101, None, None),
    ],
)
def test_a_file_with_a_mistake_is_recognised_and_the_mistake_is_placed(source, line, column):
    assert PUZZLE.confidence(Text(source)) == Confidence.CERTAIN
    with pytest.raises(PuzzleError) as raised:
        parts(source)
    assert raised.value.line == line
    assert raised.value.column == column


def test_a_seed_always_gives_the_same_input():
    assert PUZZLE.random_case(Rng("Ann")) == PUZZLE.random_case(Rng("Ann"))


def test_pupils_cannot_copy_or_guess_their_answers():
    answers = [parts(PUZZLE.random_case(Rng(str(pupil))).decode()) for pupil in range(100)]
    assert len({distance for distance, _ in answers}) > 80
    assert min(fish for _, fish in answers) > 0


def test_the_trace_ends_at_the_answers_and_its_jumps_are_the_meals():
    _, *rows = PUZZLE.trace(EXAMPLE, 1)
    assert rows[-1] == (10, 3, 5, 3)
    assert PUZZLE.jumps(rows, 1) == {"meal": [1, 4, 6]}


def test_every_step_has_a_picture_and_no_later_one_has():
    picture, _ = PUZZLE.draw(EXAMPLE, 10, 1)
    assert picture.focus == (4, 2)
    with pytest.raises(NotOffered):
        PUZZLE.draw(EXAMPLE, 11, 1)
