"""One typo never changes a result in silence."""

import random
import re

import pytest

from solver import PuzzleError, solve
from tests.support.properties import random_cases
from tests.support.puzzles import mutations
from tests.support.puzzles.generators import map_file
from tests.support.samples import EXAMPLES, SNAKE

NUMBER = "(?:0|[1-9][0-9]*)"
WELL_FORMED = re.compile(
    rf"{NUMBER}\n{NUMBER}(?:\n[<>^vAB]+)+|[<>^v]+(?:\n{NUMBER},{NUMBER})+",
)


def is_well_formed(text):
    lines = (line.strip(" \t\r\u00a0") for line in text.split("\n"))
    return WELL_FORMED.fullmatch("\n".join(filter(None, lines)))


def solution_of(text):
    try:
        return solve(text)
    except PuzzleError:
        return None


def small_puzzle(rng):
    """One that is solved. Half of the snakes get a sushi whose numbers have two digits."""
    while True:
        if rng.random() < 0.4:
            text = map_file(mutations.random_rows(rng)).decode()
        else:
            moves, sushi = mutations.random_snake(rng)
            sushi = sushi[: rng.randint(1, 4)]
            if rng.random() < 0.5:
                sushi[rng.randrange(len(sushi))] = rng.choice([(10, 1), (1, 10), (12, 11)])
            text = mutations.snake_file(moves[: rng.randint(2, 14)], sushi).decode()
        solution = solution_of(text)
        if solution and not solution.notes:
            return text


def silent_misreadings(clean, habit, choose):
    """The files, one typo away, that give other details though they are ill formed."""
    write, undo = mutations.HABITS[habit]
    text = write(clean)
    details = solve(clean).details
    for at, replaced, typo in choose(mutations.single_typos(text)):
        changed = text[:at] + typo + text[at + replaced :]
        solution = solution_of(changed)
        silent = solution and not solution.notes and solution.details != details
        if silent and not is_well_formed(undo(changed)):
            yield changed


@pytest.mark.parametrize("habit", mutations.HABITS)
@random_cases(8)
def test_one_typo_never_changes_the_result_in_silence(habit, cases):
    rng = random.Random(habit)

    def choose(typos):
        # Most letters are plainly refused, so the characters that can be tidied get more turns.
        tidied = [typo for typo in typos if typo[2] in ' \t,;|"(.-0abV' or not typo[2].isascii()]
        return rng.sample(typos, 20) + rng.sample(tidied, 60)

    for _ in range(5 * cases if habit == "clean" else cases):
        assert list(silent_misreadings(small_puzzle(rng), habit, choose)) == []


@pytest.mark.parametrize("habit", mutations.HABITS)
@pytest.mark.parametrize(
    "clean", [SNAKE.decode(), (EXAMPLES / "map-sample-2.in").read_text()], ids=["snake", "map"]
)
def test_a_habit_of_the_whole_file_keeps_the_result_with_one_note_at_most(clean, habit):
    write, _ = mutations.HABITS[habit]
    solution = solve(write(clean))
    assert solution.details == solve(clean).details
    assert len(solution.notes) <= (habit not in ("clean", "Windows", "indented"))


@pytest.mark.parametrize(
    ("text", "line", "column", "what"),
    [
        (">>>>^ <<\n\n2,0\n4,0\n4,2\n", 1, 6, "' '"),
        ("2\n3\n>bv\nB<A\n", 3, 2, "'b'"),
        (">>>>^^<<\n\n2,0\n4,01\n4,2\n", 4, 3, "'0'"),
        ("2\n3\n>>V\nB<A\n", 3, 3, "'V'"),
        ("2\n3\n>> v\nB<A\n", 3, 3, "' '"),
        ("2\n3\n>>v'\nB<A\n", 3, 4, '"\'"'),
        ("2,\n3\n>>v\nB<A\n", 1, 2, "','"),
        (">>^^\n;\n1,0\n", 2, 1, "';'"),
        ("1\n4\n>\u0410>B\n", 3, 2, "'\u0410'"),
        ("02\n3\n>>v\nB<A\n", 1, 1, "'0'"),
        ("2\n3\n>>v\n  B&lt;A\n", 4, 4, "'&'"),
        (">>^^\n\n1,0\n2,,0\n2,1\n", 4, 3, "','"),
        (">>^^\n\n1;0\n2,0\n2;1\n", 3, 2, "';'"),
        (">>^^\n\n1,0\n2,-0\n", 4, 3, "'-'"),
        (">>^^\n\n01,00\n2,00\n", 3, 1, "'0'"),
        (">>^^;\n\n1,0\n", 1, 5, "';'"),
        ("> > >> ^ ^\n\n1,0\n", 1, 2, "' '"),
        (">\u200b^^\n\n1,0\n", 1, 2, r"'\u200b'"),
        (">→^^\n\n1,0\n", 1, 2, "'→'"),
        ("»^^\n\n1,0\n", 1, 1, "'»'"),
        (">\\>^^\n\n1,0\n", 1, 2, "\\"),
    ],
)
def test_the_first_untidy_spot_is_noted_at_its_place_in_the_original(text, line, column, what):
    [note] = solve(text).notes
    assert note.startswith(f"Line {line}, column {column}: ")
    assert what in note


def test_a_typo_in_a_file_that_is_run_together_is_on_line_1():
    assert solve(">>^^ 1,0 2,01").notes[1].startswith("Line 1, column 12: ")


@pytest.mark.parametrize(
    "text",
    [
        "AABB\nABBB\nAAAB\n",
        "AVBB\nABVB\nAAAB\n",
        "abba\nvaab\n",
        "AAAA\nBBCD\nBBVC\nEEEC\n",
        "A\n",
        "A B\nB A\nA A\n",
        "Rules\nAB\nvA\n",
    ],
)
def test_a_grid_of_letters_is_no_map(text):
    for puzzle, code in ((None, "unknown_puzzle"), ("treasure_map", "malformed")):
        with pytest.raises(PuzzleError) as caught:
            solve(text, puzzle)
        assert caught.value.code == code


@pytest.mark.parametrize(
    "text",
    [
        "3   4\n4   3\n2   5\n",
        "6,10\n0,14\n\nfold along y=7\n",
        "0,9 -> 5,9\n8,0 -> 0,8\n",
        ">>><<><>><<<>><>>><<<\n",
        "#####\n#.@O#\n#####\n\n<^^>>>vv<v>>v<<\n",
        "#.####\n#>>.<#\n#.<v^#\n####.#\n",
        "v...>>.vv>\n.vv>>.vv..\n",
        "AB\n\nAB -> A\nBA -> B\n",
        "A -> B\nB -> A\n",
        "V\n\n1,2\n3,4\n",
        "47|53\n97|13\n\n75,47,61\n",
        "<A^A>^^AvvvA\nv<<A>>^A<A>A\n",
    ],
)
def test_the_input_of_another_puzzle_is_not_solved(text):
    assert solution_of(text) is None


def test_with_no_size_a_small_v_among_capitals_is_an_arrow():
    assert solve("vB\nAB\n").answer == "sushi"
