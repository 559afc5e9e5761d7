import re
from xml.etree import ElementTree

import pytest

from tests.support.puzzles import generators
from tests.support.samples import CYCLE, EXAMPLES, JUDGE_DATA, SNAKE, SUSHI, needs_judge_data, write

# The two lowest rows of the statement's diagrams. The eight above them are empty.
DIAGRAMS = [
    ("..........", "S..@......"),
    ("..........", ".S.@......"),
    ("..........", "..S@......"),
    (".....@....", "...S......"),
    ("...S.@....", ".........."),
    ("....S@....", ".........."),
    (".....S....", ".....@...."),
]


@pytest.fixture
def show(puzzledrop):
    def run(data, *options, **settings):
        return puzzledrop("show", "-", *options, input=data, **settings)

    return run


def test_steps_0_to_6_of_the_example(show):
    for step, lowest in enumerate(DIAGRAMS):
        assert show(SNAKE, "--step", step).stdout.split() == [".........."] * 8 + list(lowest)


@needs_judge_data
def test_those_steps_equal_the_statements_own_text(show):
    statement = JUDGE_DATA.parent / "statements/pet-snake.txt"
    if not statement.exists():
        pytest.skip("the statement is not beside the judges' inputs")
    diagrams = re.findall(r"(?m)(?:^[.S@]{10}\n){10}", statement.read_text(encoding="utf-8"))
    assert diagrams == [show(SNAKE, "--step", step).stdout for step in range(7)]


def test_a_snake_is_drawn_half_way_with_its_three_answers(show):
    heading, state, _, *board = show(SNAKE).stdout.splitlines()
    assert heading.endswith("part 1 is 7, part 2 is 7, part 3 is 18")
    assert state.startswith("After move 20 of 40")
    assert state.endswith("sushi at (7, 1)")
    assert board[9 - 3] == " 3 .......S.."
    assert board[10] == "   0123456789"


def test_parts_2_and_3_draw_the_body(show):
    assert show(SNAKE, "--part=2", "--step=6").stdout.split()[-2:] == ["...ooS....", ".....@...."]
    assert "Dies on move 18" in show(SNAKE, "--part=2").stdout
    assert show(SNAKE, "--part=3", "--step=40").stdout.count("o") == 5


@pytest.mark.parametrize(
    ("sushi", "width", "height"), [("9,9", 10, 10), ("10,0", 30, 30), ("44,2", 45, 30)]
)
def test_the_board_is_10_or_30_or_what_it_needs(show, sushi, width, height):
    board = show(f">\n\n{sushi}\n", "--step=0").stdout.split()
    assert len(board[0]) == width
    assert len(board) == height


@pytest.mark.parametrize(
    ("data", "rows", "status"),
    [
        (SUSHI, ["1 (>)(>)(v)", "2  B  < *A*"], 0),
        (CYCLE, ["1 (>)[>][v]", "2  B [^][<]"], 0),
        (b"2\n2\n>^\nAB\n", ["1 (>)!^!", "2  A  B"], 1),
    ],
    ids=["goal", "loop", "off the map"],
)
def test_a_map_reads_without_colour(show, data, rows, status):
    run = show(data)
    assert run.stdout.splitlines()[3:5] == rows
    assert run.exit_code == status


def test_a_wide_map_is_cut_into_bands_that_fit(show):
    lines = show(generators.winding_map(2, 100), env={"COLUMNS": "80"}).stdout.splitlines()
    assert max(map(len, lines)) <= 80
    assert len(re.findall(r"\([<>v]\)|\*A\*", "".join(lines))) == 199


def test_a_malformed_file_shows_its_line_with_a_mark_under_the_column(show):
    run = show("1\n4\n\t&gt;＞?A\n")
    assert run.stderr.splitlines()[1:] == ["3 | \\t&gt;＞?A", " " * 12 + "^"]
    assert run.exit_code == 1


@pytest.mark.parametrize(
    ("data", "option", "cause"),
    [
        (SNAKE, "--step=41", "move 40"),
        (SUSHI, "--part=2", "no part 2"),
        (SUSHI, "--step=4", "step 3"),
    ],
    ids=["move", "part", "step"],
)
def test_a_picture_that_does_not_exist_is_an_error(show, data, option, cause):
    run = show(data, option)
    assert cause in run.stderr
    assert run.exit_code == 2


@pytest.fixture
def svg_of(show, tmp_path):
    def draw(data):
        assert show(data, "--svg=out.svg").exit_code == 0
        return (tmp_path / "out.svg").read_bytes()

    return draw


@pytest.mark.parametrize(
    ("data", "legend", "most_bytes"),
    [
        (CYCLE, {"the way in", "the loop"}, 5000),
        (SNAKE, {"head", "sushi"}, 5000),
        ((EXAMPLES / "map-100x100.in").read_bytes(), {"the walk", "the goal"}, 100_000),
        (b">^" * 50_000 + b"\n\n999999999,0\n", {"head"}, 50_000),
    ],
    ids=["loop", "snake", "100 by 100", "a vast board"],
)
def test_an_svg_has_a_legend_and_a_bounded_size(svg_of, data, legend, most_bytes):
    svg = svg_of(data)
    assert legend <= set(ElementTree.fromstring(svg).itertext())
    assert len(svg) < most_bytes


@pytest.mark.slow
def test_the_largest_maps_svg_has_a_legend_and_a_bounded_size(svg_of):
    svg = svg_of(generators.winding_map(1000, 1000))
    assert {"the walk", "the goal"} <= set(ElementTree.fromstring(svg).itertext())
    assert len(svg) < 50_000


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("treasure-map", ["map-loop.in"]), ("pet-snake", ["snake-sample.in", "--part=2"])],
)
def test_the_readmes_pictures_are_current(puzzledrop, tmp_path, name, arguments):
    puzzledrop("show", EXAMPLES / arguments[0], *arguments[1:], "--svg=out.svg")
    committed = EXAMPLES.parent / f"docs/reference/{name}.svg"
    assert (tmp_path / "out.svg").read_text("utf-8") == committed.read_text("utf-8"), (
        "run `make pictures`"
    )


def test_a_large_maps_picture_is_cropped_to_its_walk(show, tmp_path):
    show(generators.map_file([">>A" + "<" * 97] + ["^" * 100] * 99), "--svg=out.svg")
    texts = list(ElementTree.parse(tmp_path / "out.svg").getroot().itertext())
    assert {"Cropped to rows 1 to 8, columns 1 to 8", "→→A←←←←←"} <= set(texts)


def test_a_path_may_lead_into_an_archive_as_the_report_prints_it(puzzledrop, tmp_path):
    inner = generators.zip_of({"1.in": CYCLE})
    write(tmp_path, {"class.zip": generators.zip_of({"a/1.in": SUSHI, "b/work.zip": inner})})
    assert "sushi: reached" in puzzledrop("show", "class.zip/a/1.in").stdout
    assert "cykel: a loop" in puzzledrop("show", "./class.zip/b/work.zip/1.in").stdout
    for path, cause in (("class.zip/2.in", "no file named"), ("class.zip", "is an archive")):
        run = puzzledrop("show", path)
        assert cause in run.stderr
        assert run.exit_code == 2
