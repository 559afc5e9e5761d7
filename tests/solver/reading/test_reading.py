import random
from dataclasses import replace

import pytest

from solver import PuzzleError, solve
from tests.support.properties import random_cases
from tests.support.puzzles import mutations
from tests.support.puzzles.generators import map_file
from tests.support.samples import CASES, EXPECTED, JUDGE_DATA, SNAKE, SUSHI, needs_judge_data


def tidied(data):
    """The solution without the note that every untidy file gets."""
    solution = solve(data)
    return replace(solution, notes=[note for note in solution.notes if "was tidied" not in note])


def refusal(data, puzzle=None):
    with pytest.raises(PuzzleError) as caught:
        solve(data, puzzle)
    return caught.value


def outcome(data):
    try:
        solution = solve(data)
    except PuzzleError as error:
        return error.code
    return solution.puzzle, solution.details


def random_puzzle(rng):
    if rng.random() < 0.5:
        return map_file(mutations.random_rows(rng))
    return mutations.snake_file(*mutations.random_snake(rng, may_leave=True))


@pytest.mark.parametrize("name", EXPECTED)
def test_files_as_people_save_them(name):
    data = (CASES / name).read_bytes()
    expected = dict(EXPECTED[name])
    if "error" in expected:
        error = refusal(data)
        found = {"error": error.code, "line": error.line, "column": error.column}
    else:
        solution = solve(data)
        found = {"puzzle": solution.puzzle, "answer": solution.answer, "note": bool(solution.notes)}
    assert expected.items() <= found.items()


@needs_judge_data
def test_real_inputs_have_their_answers_and_no_notes():
    paths = list(JUDGE_DATA.rglob("*.in"))
    assert paths
    for path in paths:
        solution = solve(path.read_bytes())
        parts = [str(value) for name, value in solution.details.items() if name.startswith("part")]
        assert (parts or [solution.answer]) == path.with_suffix(".ans").read_text().split()
        assert solution.notes == []


@random_cases(4000)
def test_any_mix_of_harmless_changes_keeps_the_result(cases):
    rng = random.Random(3)
    for _ in range(cases):
        puzzle = random_puzzle(rng)
        changed = mutations.harmlessly_changed(rng, puzzle)
        assert outcome(changed) == outcome(puzzle), changed


@random_cases(6000)
def test_any_bytes_give_a_solution_or_a_refusal_that_points_into_the_file(cases):
    rng = random.Random(5)
    seeds = [(CASES / name).read_bytes() for name in EXPECTED]
    codes = set()
    for _ in range(cases):
        data = rng.choice([rng.randbytes(30), mutations.damaged(rng, rng.choice(seeds))])
        try:
            solve(data, rng.choice([None, None, "treasure_map", "pet_snake"]))
        except PuzzleError as error:
            codes.add(error.code)
            assert 1 <= (error.line or 1) <= len(data) + 1  # noqa: PT017
    assert codes == {"empty", "not_text", "unknown_puzzle", "malformed", "leaves_grid"}


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Sample 2\n1\n2\n>A\n", 'Skipped line 1: "Sample 2".'),
        ("1\n2\n>A # the goal\n", 'Skipped the comment on line 3: ">A # the goal".'),
        (">v\nBA\n", "The size is missing, so it was counted: 2 by 2."),
        (">>\n^^\n\n1,0\n", "Joined 2 lines of moves into one."),
        ("2 2 >v BA\n", "The file is one line, so each space was read as a line end."),
        (">>^^ 1,0 2,0", "The file is one line, so each space was read as a line end."),
        ("> 1\n> 2\n> >A\n", "Read the > at the start of each line as a quotation mark."),
    ],
)
def test_what_is_skipped_or_assumed_is_noted(text, note):
    assert tidied(text).notes == [note]


@pytest.mark.parametrize(
    "size", ["2 3", "2x3", "R = 2\nC = 3", "Rows: 2, Columns: 3", "2 rows\n3 columns", "ï»¿2\n3"]
)
def test_ways_to_write_a_maps_size(size):
    assert tidied(f"{size}\n>>v\nB<A\n") == solve(SUSHI)


@pytest.mark.parametrize(
    "text",
    [
        '">>^^"\n\n"1,0"\n',
        "`>>^^\n\n1,0`",
        '"""' + ">>^^\n\n1,0\n" + '"""',
        "['>', '>', '^', '^']\n\n(1, 0)\n(9, 9)\n",
        ">>^^;\n;\n1;0\n9;9\n",
        "| >>^^ | |\n|---|---|\n| 1 | 0 |\n| 9 | 9 |\n",
    ],
)
def test_quotes_and_tables_around_a_snake(text):
    assert tidied(text) == solve(">>^^\n\n1,0\n")


def test_notes_are_bounded_but_count_every_line():
    notes = solve(b"some words\n" * 1000 + SUSHI).notes
    assert notes[5:] == ["Skipped 995 more like those, up to line 1000."]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_wide_encoding_needs_no_mark(encoding):
    assert solve(SNAKE.decode().encode(encoding)) == solve(SNAKE)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Övning å\n»ˆˆ\n\n1,\xa00\n“Klar” – på\n", "cp1252"),
        ("Змея\n>>^^\n\n1,0 # еда\nКонец\n", "cp1251"),
        ("蛇の問題\n>>^^\n\n1,0\n", "cp932"),
    ],
)
def test_a_legacy_encoding_gives_the_same_answer_and_notes_that_can_be_stored(text, encoding):
    solution = solve(text.encode(encoding))
    assert solution.details == solve(">>^^\n\n1,0\n").details
    assert "Skipped line 1" in " ".join(solution.notes).encode().decode()
    assert "\\udc" not in " ".join(solution.notes)


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("1\n4\n&gt;&gt;?A\n", 3, 9, "found '?'"),
        ("1\n3\n\t→\u200b x A\n", 3, 5, "found 'x'"),
        ("Title\r\n\r\n1\r\n3\r\n>xA\r\n", 5, 2, "found 'x'"),
        ("2\n2\n>v\n", 3, None, "cut off"),
        ("1\n2\n>A\n>B\n", 4, None, "one puzzle"),
        ("Rows: 2\nColumns: 2\n>A\n", 3, None, "cut off"),
        ("2 2 >v BAA\n", 1, 8, "has 3 cells"),
        ("0\n2\n>A\n", 1, None, "at least 1 row"),
        ("2\n>v\nBA\n", 1, None, "only one"),
        (">>^^\n\n1,0\n2,O\n", 4, 3, "two whole numbers"),
        (">>^^\n\nl,0\n2,0\n", 3, 1, "two whole numbers"),
        (">>^^\n\n1,0\n1.5,2\n", 4, 2, "two whole numbers"),
        (">>^^\n\n1,0\nsome words\n2,0\n", 4, 1, "two whole numbers"),
        (">>^^\n\n1,0\n-1,2\n", 4, 1, "below 0"),
        (">>^^\n\ny,x\n0,1\n", 3, None, "not x,y"),
        (">>,^^\n\n1,0\n", 1, 3, "found ','"),
        (">>^^]\n\n1,0\n", 1, 5, "no partner"),
        (">>^^\n\n(1,0)\n(1,1\n", 4, 1, "no partner"),
        ("Ross's snake\n'>^^\n\n1,0\n", 2, 1, "no partner"),
        (">>,\n^^\n\n1,0\n", 1, 3, "mistyped move"),
        (">,>,\n^,^\n\n1,0\n", 1, 4, "mistyped move"),
        ("> >>^^\n\n1,0\n", 1, 1, "quotation mark"),
        (">>^^\n\n1,0\n\n>>^^\n\n1,0\n", 5, None, "one puzzle"),
    ],
)
def test_an_error_names_its_cause_and_its_place_in_the_original(text, line, column, cause):
    error = refusal(text)
    assert error.code == "malformed"
    assert error.line == line
    assert error.column == column
    assert cause in error.message


@pytest.mark.parametrize(
    ("data", "code", "looks_like"),
    [
        (b"sushi\n", "unknown_puzzle", "an answer file"),
        (b"7\n7\n18\n", "unknown_puzzle", "an answer file"),
        (b'{"status": "solved"}', "unknown_puzzle", "JSON"),
        (b"Dear Ross,\nthe snake is fine.\n", "unknown_puzzle", "Expected a treasure map"),
        (b"%PDF-1.7\n1\n1\nA\n", "not_text", "a .pdf file"),
        (b"{\\rtf1 1\\\n1\\\nA}", "not_text", "a .rtf file"),
        ("→→↑↑\n\n1,0\n".encode("utf-16-le"), "not_text", "no mark. Save the puzzle as plain text"),
        (b"BMX class\n", "unknown_puzzle", "does not look like"),
        (SNAKE.decode().encode("utf-16")[:-1], "not_text", "cut off"),
    ],
)
def test_a_file_that_is_no_puzzle_is_told_what_it_looks_like(data, code, looks_like):
    error = refusal(data)
    assert error.code == code
    assert looks_like in error.message


@pytest.mark.parametrize("letters", ["\u0391\u0392\u03a7", "\u0410\u0412\u0425"])
def test_greek_and_cyrillic_capitals_are_read_as_the_latin_ones_that_they_look_like(letters):
    text = "2 X 3\n>>v\nB<A\n".translate(str.maketrans("ABX", letters))
    assert tidied(text) == solve(SUSHI)


def test_the_caller_can_choose_the_type():
    assert solve(SNAKE, "pet_snake").answer == "7"
    assert refusal(SNAKE, "treasure_map").code == "malformed"
    with pytest.raises(ValueError, match="treasure_map, pet_snake"):
        solve(SNAKE, "sudoku")


def test_one_puzzle_may_have_exactly_one_mebibyte():
    assert solve(SUSHI.ljust(1 << 20, b"\n")).answer == "sushi"
    error = refusal(SUSHI.ljust((1 << 20) + 1, b"\n"))
    assert error.code == "too_large"
    assert "1 MiB" in error.message
