"""A puzzle type is a package: it brings its features, and its faults stay its own."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

import solver
from handlers.app import handler
from puzzledrop import Client
from puzzledrop.local import start_stack
from puzzledrop.local.runner import unanswered_uploads
from puzzledrop.store import VERSION_REQUEST
from solver.puzzles import registry
from tests.support.files.judging import judge, outcomes, skipped
from tests.support.files.packers import as_zip
from tests.support.page.classroom import Coach, stored
from tests.support.puzzles.packages import (
    LANE,
    LANE_MODULE,
    MARKUP,
    MAZE,
    MAZE_MODULE,
    Packages,
    changed,
)
from tests.support.samples import CASES, EXPECTED, ROOT, SNAKE, SUSHI, write
from tests.support.stack.driver import Driver, eventually

TABLE_MODULE = """
from solver import Confidence, PuzzleType
PUZZLE = PuzzleType(
    "table",
    "a table",
    lambda text: Confidence.CERTAIN if "," in text.source else Confidence.NONE,
    lambda text: (text.source.split(",")[1].strip(), {}, []),
    extensions=(".csv",),
)
"""
GREEDY_MODULE = changed(
    TABLE_MODULE,
    "confidence=lambda text: Confidence.CERTAIN, "
    "solve=lambda text: ('mine', {}, []), value='[a-z]+'",
)
OLD_FILES = {name: (CASES / name).read_bytes() for name in EXPECTED if "answer" in EXPECTED[name]}
OLD_FILES |= {"title": b"SAMPLE\n" + SUSHI, "ruled": b"#####\nSEE\n" + SNAKE, "clean": SNAKE}


def outcome(data):
    try:
        return solver.solve(data)
    except solver.PuzzleError as error:
        return error.code, str(error)


def version():
    return handler(VERSION_REQUEST, None)["solver_version"]


def test_an_added_type_takes_no_file_from_a_built_in_one(packages):
    with_mistakes = [SNAKE.replace(b"1,2", b"1,x"), SUSHI.replace(b"v", b"?", 1), b"1\n2\n<A\n"]
    files = [*OLD_FILES.values(), *with_mistakes]
    before = [outcome(data) for data in files]
    packages.install("maze", MAZE_MODULE)
    packages.install("table", GREEDY_MODULE)
    assert solver.solve("anything else").answer == "mine"
    assert [outcome(data) for data in files] == before


def test_it_takes_no_answer_file_and_makes_no_answer_of_a_note(packages):
    files = {"in/1.txt": SNAKE, "out/1.txt": b"8", "2.in": SUSHI, "output2.txt": b"sushi"}
    files["notes.md"] = b"well done"
    packages.install("table", GREEDY_MODULE)
    assert outcomes(judge(as_zip(files))) == {"in/1.txt": "wrong", "2.in": "correct"}


@pytest.mark.parametrize("fields", ["", "confidence=lambda text: 1 / 0"])
def test_it_gives_a_loose_answer_file_no_row_of_its_own(packages, paused, puzzledrop, fields):
    packages.install("table", changed(GREEDY_MODULE, fields))
    paused.solve("1.in", SNAKE)
    paused.solve("1.ans", b"7")
    run = puzzledrop("report", "--json", "--endpoint-url", paused.url)
    assert [json.loads(line).get("verdict") for line in run.stdout.splitlines()] == ["correct"]
    assert run.exit_code == 0


def test_it_may_have_a_file_that_is_only_faintly_like_a_built_in_one(packages):
    assert outcome("1,2\n3,4\n")[0] == "malformed"
    packages.install("table", TABLE_MODULE)
    assert solver.solve("1,2\n3,4\n").puzzle == "table"


def test_the_more_confident_of_two_added_types_gets_the_file(packages):
    packages.install("maze", MAZE_MODULE)
    packages.install("table", TABLE_MODULE)
    assert solver.solve("###S,E").puzzle == "table"


def test_a_type_brings_its_own_extensions_and_error_codes(packages):
    packages.install("maze", MAZE_MODULE)
    packages.install("table", TABLE_MODULE)
    files = {
        "1.maze": MAZE,
        "1.ans": b"1",
        "2.maze": b"###\n#S#\n",
        "3.csv": b"a,b",
        "4.csv": SUSHI,
    }
    document = judge(as_zip(files))
    assert outcomes(document) == {"1.maze": "correct", "2.maze": "no_way", "3.csv": "b"}
    assert skipped(document).keys() == {"4.csv"}


def test_a_type_gets_the_text_as_it_was_written(packages):
    packages.install("table", TABLE_MODULE)
    assert solver.solve("# a,&gt; → // b\r\n".encode("utf-16")).answer == "&gt; → // b"


def test_four_fields_go_through_the_bucket_into_every_report(packages, live, puzzledrop, tmp_path):
    packages.install("maze", MAZE_MODULE)
    write(tmp_path, {"1.maze": MAZE})
    run = puzzledrop("submit", "--endpoint-url", live.url, "--json", "--html=r.html", "1.maze")
    document = json.loads(run.stdout)
    assert document["puzzle"] == "maze"
    assert document["source"]["bucket"] == "puzzles"
    page = Path("r.html").read_text(encoding="utf-8")
    assert "rows 3" in page
    assert "There are no pictures of maze puzzles." in page
    assert Client(endpoint_url=live.url).solve(MAZE).answer == "1"


@pytest.mark.parametrize(
    ("command", "lack"),
    [
        ("show 1.maze", "pictures"),
        ("show 1.maze --trace", "traces"),
        ("generate maze out", "hard cases"),
        ("generate maze out --count 2", "random cases"),
        ("check maze -- cat", "hard cases"),
        ("exercise w1 maze --roster names", "exercises"),
    ],
)
def test_a_feature_that_a_type_lacks_says_so(packages, puzzledrop, tmp_path, command, lack):
    packages.install("maze", MAZE_MODULE)
    write(tmp_path, {"1.maze": MAZE, "names": b"name\nAnn"})
    run = puzzledrop(*command.split())
    assert run.stderr == f"Error: There are no {lack} of maze puzzles.\n"
    assert run.exit_code == 2
    assert not Path("out").exists()


def test_a_part_that_fits_no_pattern_is_never_judged(packages, puzzledrop, tmp_path):
    fields = "parts=('cell',), solve=lambda text: ('b', {'cell': 'b'}, [])"
    packages.install("table", changed(TABLE_MODULE, fields))
    write(tmp_path, {"1.in": b"a,b", "1.ans": b"7"})
    document = json.loads(puzzledrop("solve", "--json", "1.in").stdout)
    assert document["verdict"] == "unchecked"
    assert "do not fit its type's `value`" in document["reason"]
    refusal = puzzledrop("check", "table", "--input=1.in", "--", "cat").stderr
    assert f'`value`. The answer "{document["answer"]}" does not match ' in refusal


def test_each_optional_field_turns_on_its_feature(packages, puzzledrop):
    packages.install("lane", LANE_MODULE)
    assert puzzledrop("generate", "lane", "cases").exit_code == 0
    assert Path("cases/two.ans").read_text() == "even\n2\n"
    assert puzzledrop("solve", "cases").exit_code == 0
    assert "(<)(<)" in puzzledrop("show", "cases/two.in").stdout
    trace = puzzledrop("show", "cases/two.in", "--trace").stdout
    assert trace.split() == ["pace", "row", "column", "left", "1", "1", "2", "0"]
    run = puzzledrop("check", "lane", "--", sys.executable, "-c", "print('odd 1')")
    assert "1 of 2 cases passed" in run.stdout


@pytest.mark.parametrize("path", ["lane/1.in", "all.zip/lane/1.in"])
def test_show_takes_the_type_that_a_folder_names(packages, puzzledrop, tmp_path, path):
    packages.install("lane", changed(LANE_MODULE, "confidence=None"))
    write(tmp_path, {"lane/1.in": b"..", "all.zip": as_zip({"lane/1.in": b".."})})
    assert "(<)(<)" in puzzledrop("show", path).stdout


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import not_there", "ModuleNotFoundError: No module named 'not_there'"),
        ("raise SystemExit('bye')", "SystemExit: bye"),
        ("def (", "SyntaxError"),
        ("", "has no attribute 'PUZZLE'"),
        ("PUZZLE = {}", "is a dict, and no PuzzleType"),
        (changed(MAZE_MODULE, "name='pet_snake'"), "pet_snake is that of a built-in type"),
        (MAZE_MODULE, "maze is in use by scratch-maze 1.0"),
        (changed(MAZE_MODULE, "name='../x'"), "Its name '../x' must"),
        (changed(LANE_MODULE, "extensions='.lane'"), "`extensions` must be a tuple"),
        (changed(LANE_MODULE, "extensions=('',)"), "Its extension ''"),
        (changed(LANE_MODULE, "value='('"), "`value` cannot be part"),
        (changed(LANE_MODULE, "max_bytes=33 << 20"), "`max_bytes` must be a whole number"),
        (changed(LANE_MODULE, "tolerance=-1"), "`tolerance` must be a number"),
        (changed(LANE_MODULE, "accepts=print"), "can have no `parts`"),
        ("from solver import *\nPUZZLE = PuzzleType('a')", "`solve` must be a function"),
        (changed(LANE_MODULE, "solve=None"), "`solve` must be a function"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_package_that_does_not_load_is_named(packages, puzzledrop, source, cause):
    packages.install("maze", MAZE_MODULE)
    version_without_it = version()
    packages.install("worse", source, "2.5")
    run = puzzledrop("solve", "-", input=MAZE)
    assert run.exit_code == 0
    (line,) = [line for line in run.stderr.splitlines() if "scratch-worse 2.5" in line]
    assert cause in line
    assert [str(failure) for failure in registry.failures()] == [line]
    assert solver.solve(SNAKE).answer == "7"
    assert version() == version_without_it


def test_a_package_with_damaged_metadata_is_named(packages, puzzledrop):
    info = packages.install("maze", MAZE_MODULE)
    (info / "entry_points.txt").write_text("[puzzledrop.puzzles]\nno equals sign\n")
    run = puzzledrop("solve", "-", input=SNAKE)
    assert run.exit_code == 0
    assert "scratch-maze 1.0 is left out: Its metadata cannot be read" in run.stderr


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ("confidence=lambda text: 1 / 0", "ZeroDivisionError at scratch_lane.py:"),
        ("confidence=lambda text: 'yes'", "must return a Confidence"),
        ("solve=lambda text: sys.exit(0)", "SystemExit at scratch_lane.py:"),
        ("solve=lambda text: 'odd'", "must return an answer, details and notes"),
        ("solve=lambda text: (3, {}, [])", "the answer must be a string"),
        ("solve=lambda text: ('3', {'a': {1}}, [])", "must fit in JSON"),
        ("solve=lambda text: ('3', {'a': float('nan')}, [])", "must fit in JSON"),
        ("solve=lambda text: ('3', {}, 'note')", "the notes must be a list"),
        ("solve=lambda text: ('3', {}, [])", "lack the part parity"),
        ("solve=lambda text: exec('raise PuzzleError(1, 2)')", "a PuzzleError takes two strings"),
    ],
)
def test_a_bug_in_solving_costs_only_its_own_files(packages, fields, cause):
    packages.install("lane", changed(LANE_MODULE, fields))
    packages.install("maze", MAZE_MODULE)
    document = judge(as_zip({"1.in": LANE, "2.in": SNAKE, "3.in": MAZE}))
    assert outcomes(document) == {"1.in": "internal_error", "2.in": "7", "3.in": "1"}
    _, message = outcome(LANE)
    assert message.startswith("The solver of lane has a bug")
    assert cause in message


@pytest.mark.parametrize(
    ("fields", "command", "cause"),
    [
        ("draw=lambda *_: 1 / 0", "show 1.in", "`draw` of lane has a bug: ZeroDivisionError"),
        ("draw=lambda *_: None", "show 1.in", "must return a Picture"),
        ("draw=lambda *_: (Picture(1, 1, str, [], (0, 0), []), [])", "show 1.in", "a symbol must"),
        ("trace=lambda *_: iter([('a', 'b', 'c'), (0,)])", "show 1.in --trace", "each row must"),
        ("jumps=lambda *_: [1]", "show 1.in --html r.html", "`jumps` of lane has a bug"),
        ("narrate=lambda *_: 'x'", "show 1.in --html r.html", "must return a Narration"),
        ("hard_cases=lambda rng: sys.exit()", "check lane -- cat", "bug: SystemExit"),
        ("hard_cases=lambda rng: [('../x', b'lane .')]", "generate lane out", "a case's name"),
        ("hard_cases=lambda rng: [('x', b'')]", "generate lane out", "its own case x"),
        ("random_case=lambda rng: 'lane .'", "generate lane out --count 1", "must be bytes"),
    ],
)
def test_a_bug_in_a_feature_is_named(packages, puzzledrop, tmp_path, fields, command, cause):
    packages.install("lane", changed(LANE_MODULE, fields))
    write(tmp_path, {"1.in": LANE})
    run = puzzledrop(*command.split())
    (line,) = run.stderr.splitlines()
    assert cause in line
    assert run.exit_code == 2
    assert not list(tmp_path.glob("**/x.in"))


def test_a_bug_in_a_picture_does_not_cost_the_report(packages, puzzledrop):
    packages.install("lane", changed(LANE_MODULE, "draw=lambda *_: 1 / 0"))
    assert puzzledrop("solve", "-", "--html=r.html", input=LANE).exit_code == 0
    assert "of lane has a bug: ZeroDivisionError" in Path("r.html").read_text(encoding="utf-8")


def test_the_version_follows_the_packages(packages):
    assert version() == solver.__version__
    packages.install("maze", MAZE_MODULE)
    added = version()
    packages.install("maze", MAZE_MODULE, "1.1")
    assert len({solver.__version__, added, version()}) == 3
    packages.remove("maze")
    assert version() == solver.__version__


def test_backfill_answers_what_was_unrecognised(packages, paused, puzzledrop):
    paused.mute()
    assert paused.solve("a", MAZE)["error"]["code"] == "unknown_puzzle"
    assert paused.solve("b.zip", as_zip({"1.maze": MAZE}))["members"] == []
    packages.install("maze", MAZE_MODULE)
    puzzledrop("backfill", "--endpoint-url", paused.url)
    paused.drain()
    assert paused.result("a")["answer"] == "1"
    assert paused.result("b.zip")["members"][0]["answer"] == "1"


def test_serve_answers_what_its_folder_holds_once_the_type_is_added(packages, tmp_path):
    with start_stack(trigger=False, data=tmp_path / "data") as local:
        assert Driver(local).solve("a", MAZE)["status"] == "rejected"
    packages.install("maze", MAZE_MODULE)
    with start_stack(data=tmp_path / "data") as local:
        eventually(lambda: Driver(local).result("a")["status"] == "solved", seconds=10)


def test_serve_keeps_a_types_results_while_its_package_is_broken(packages, tmp_path):
    packages.install("maze", MAZE_MODULE)
    with start_stack(trigger=False, data=tmp_path / "data") as local:
        Driver(local).solve("a", MAZE)
    packages.install("maze", "raise ImportError")
    with start_stack(trigger=False, data=tmp_path / "data"):
        assert unanswered_uploads() == []
        packages.remove("maze")
        assert [upload.key for upload in unanswered_uploads()] == ["a"]


def test_a_stacks_results_need_no_type_here(packages, paused, puzzledrop):
    packages.install("lane", LANE_MODULE)
    paused.solve("1.in", LANE)
    paused.solve("1.ans", b"odd 4")
    coach = Coach(puzzledrop, paused.url)
    ann = coach.enrol("Ann", puzzle="lane")["Ann"]
    ann.check("", str(ann.download().count(b".")))
    packages.remove("lane")

    document = json.loads(coach.run("report", "--json", "--html=r.html").stdout)
    assert document["verdict"] == "wrong"
    assert document["wrong_parts"] == [2]
    assert "the answer is odd 3" in Path("r.html").read_text(encoding="utf-8")
    assert Client(endpoint_url=paused.url).wait("1.in").parts == ("odd", "3")
    assert coach.board()[0]["solved"] == [2]
    assert "needs the type lane installed here" in coach.run("board", "w1", "--show-answers").stderr
    assert "not installed here" in ann.ask("link").json()["message"]


def test_a_bundle_lists_its_types_and_nothing_is_searched(packages, monkeypatch):
    packages.install("maze", MAZE_MODULE)
    packages.install("lane", LANE_MODULE)
    bundled = SimpleNamespace(ENTRY_POINTS=(("maze", "scratch_maze:PUZZLE", "mazes", "3"),))
    monkeypatch.setitem(sys.modules, "solver.puzzles.bundled", bundled)
    assert handler(VERSION_REQUEST, None)["added_types"] == {"maze": "mazes 3"}


@pytest.mark.slow
def test_commands_with_other_types_than_the_stacks(packages, live, tmp_path, tmp_path_factory):
    """The stack is in this process, and has the lane. The commands have only a maze."""
    packages.install("lane", LANE_MODULE)
    packages.install("worse", "1 / 0")
    theirs = Packages(tmp_path_factory.mktemp("theirs"))
    theirs.install("maze", changed(MAZE_MODULE, "random_case=lambda rng: b'###S.E'"))
    write(tmp_path, {"1.in": LANE, "1.ans": b"odd 3", "names": b"Ann"})

    def run(*arguments):
        command = [sys.executable, "-m", "puzzledrop", *arguments, "--endpoint-url", live.url]
        environment = os.environ | {"PYTHONPATH": f"{ROOT}{os.pathsep}{theirs.folder}"}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    submitted = run("submit", "1.in", "--json", "--html=r.html")
    assert json.loads(submitted.stdout)["verdict"] == "correct"
    assert "lane, which is not installed here" in (tmp_path / "r.html").read_text(encoding="utf-8")
    live.upload("loose", LANE)
    assert json.loads(run("wait", "loose", "--json").stdout)["answer"] == "odd"
    backfilled = run("backfill", "--dry-run")
    assert backfilled.returncode == 0
    assert "loose" not in backfilled.stdout
    assert "scratch-worse 1.0 is left out" in " ".join(run("status").stdout.split())
    before = stored(live)
    refused = run("exercise", "w1", "maze", "--roster=names")
    assert "The stack does not have the puzzle type maze" in refused.stderr
    assert stored(live) == before


def test_the_page_has_each_types_features_and_its_texts_stay_text(
    packages, live, browser, puzzledrop
):
    packages.install("lane", LANE_MODULE)
    packages.install("maze", MAZE_MODULE)
    page = browser.new_page()
    page.goto(Coach(puzzledrop, live.url).run("invite", "ann").stdout.split()[0])
    expect(page.locator("[data-puzzle=lane]")).to_contain_text(f"Count <b> $script. {MARKUP}")
    expect(page.locator("[data-puzzle=maze]")).to_contain_text("no rules. A file holds a maze")

    page.locator("[data-puzzle=lane] button").click()
    expect(page.locator(".state")).to_have_text("Pace 2 of 2: row 1, column 3, left 0.")
    page.get_by_role("button", name=MARKUP).click()
    expect(page.locator(".state")).to_contain_text("Pace 1 of 2")
    page.locator("#text").fill(MAZE.decode())
    page.locator("#solve").click()
    expect(page.get_by_text("There are no pictures of maze puzzles.")).to_be_visible()
    expect(page.locator("img")).to_have_count(0)


def test_an_exercise_has_the_types_own_rules_and_example(packages, live, browser, puzzledrop):
    packages.install("lane", changed(LANE_MODULE, "hard_cases=None"))
    links = Coach(puzzledrop, live.url).exercise("Ann", puzzle="lane").stdout
    page = browser.new_page()
    page.goto(next(csv.DictReader(links.splitlines()))["link"])
    expect(page.locator("#rules h2:visible")).to_have_text(f"Lane {MARKUP}")
    expect(page.locator("#rules details")).to_contain_text("Its answer is odd 3.")
    expect(page.locator("#stuck")).to_contain_text("There are no hard cases")
    expect(page.locator("#cases")).to_be_hidden()
    with page.expect_download() as download:
        page.locator("#input").click()
    page.locator("#part-2").fill(str(download.value.path().read_text().count(".")))
    page.locator("#try").click()
    expect(page.locator("#parts .correct")).to_have_count(1)
