"""What is unchecked, unpaired, left out or in doubt shows wherever its owner's results do."""

import csv
import json
import re

import pytest

from tests.solver.judging.test_hand_ins import tallies, verdicts
from tests.support.files.exports import CASES, MAPS, ONE_WRONG, RIGHT, named, two_pupils
from tests.support.files.packers import as_zip
from tests.support.samples import SNAKE, write

STRAYS = {
    "my_output1.txt": b"cykel",
    "final.out": b"I think it is a cykel",
    "mine.md": b"Answer: cykel",
    "more.zip": as_zip({"1.out": b"cykel"})[:40],
}


@pytest.fixture
def check(puzzledrop, tmp_path):
    def run(files, *options):
        write(tmp_path, CASES)
        write(tmp_path / "h", files)
        return puzzledrop("solve", "cases", "--answers=h", *options)

    return run


def csv_rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("stray", STRAYS)
@pytest.mark.parametrize("with_inputs", [False, True], ids=["--answers", "folders"])
def test_an_unpaired_answer_shows_in_every_output(puzzledrop, tmp_path, stray, with_inputs):
    files = named("h/ann/{}.out", RIGHT) | named("h/bob/{}.out", RIGHT) | CASES
    arguments = ["cases", "--answers=h"]
    if with_inputs:
        files |= named("h/ann/{}.in", MAPS) | named("h/bob/{}.in", MAPS)
        arguments = ["h"]
    write(tmp_path, files | {f"h/bob/{stray}": STRAYS[stray]})

    run = puzzledrop("solve", *arguments, "--csv=r.csv", "--html=r.html")
    assert run.exit_code == 1
    assert tallies(run)["ann"] == {"correct": 3}
    assert tallies(run)["bob"].keys() & {"unchecked", "rejected"}
    assert stray in run.stdout
    assert stray in (tmp_path / "r.html").read_text("utf-8").partition('<table id="all">')[2]

    rows = [row for row in csv_rows(tmp_path / "r.csv") if stray in str(row)]
    lines = puzzledrop("solve", *arguments, "--json").stdout.splitlines()
    documents = [json.loads(line) for line in lines if stray in line]
    for showing in (rows, documents):
        assert showing
        assert all(each.get("verdict") != "correct" for each in showing)
        assert all("bob" in str(each) for each in showing)


def test_an_unpaired_answer_spares_the_puzzles_of_other_numbers_and_counts_once(check):
    run = check(named("ann/{}.out", RIGHT) | {"ann/my_output1.txt": b"cykel"})
    assert tallies(run) == {"ann": {"correct": 2, "unchecked": 1}}
    assert "2 correct, 1 unchecked" in run.stdout


def test_source_code_is_no_answer(check):
    assert check(named("ann/{}.out", RIGHT) | {"ann/main.py": b"part1 = 0\n"}).exit_code == 0


def test_a_folder_with_no_puzzle_has_a_row_of_its_own(puzzledrop, tmp_path):
    files = named("ann/{}.in", MAPS) | named("bob/{}.in", MAPS) | {"cy/1.out": b"cykel"}
    write(tmp_path / "h", files | named("ann/{}.out", RIGHT) | named("bob/{}.out", RIGHT))
    run = puzzledrop("solve", "h", "--csv=r.csv")
    assert tallies(run) == {"ann": {"correct": 3}, "bob": {"correct": 3}, "cy": {"unchecked": 1}}
    first = csv_rows(tmp_path / "r.csv")[0]
    assert first["name"] == "h/cy/1.out"
    assert first["verdict"] == "unchecked"


def test_report_shows_an_unpaired_answer_as_solve_does(paused, puzzledrop, tmp_path):
    files = named("w/{}.in", MAPS) | named("w/{}.out", RIGHT) | {"w/2.md": b"sushi"}
    write(tmp_path, files)
    for name, data in files.items():
        paused.upload(name, data)
    paused.drain()
    stored = puzzledrop("report", "--endpoint-url", paused.url)
    assert "2 correct, 1 unchecked" in stored.stdout
    assert stored.stdout == puzzledrop("solve", "w").stdout


def test_a_key_that_is_unchecked_is_reported(check, tmp_path):
    write(tmp_path, {"cases/1.ans": b"sushi, I think"})
    run = check(named("ann/{}.out", RIGHT))
    assert "cases/1.ans: unchecked: this key is unclear" in run.stderr
    assert tallies(run) == {"ann": {"correct": 3}}
    assert run.exit_code == 1


@pytest.mark.parametrize(
    ("names", "layout", "people"),
    [
        ("7A/ann/{} 7A/bob/{} 7B/cy/{}", "depth=2", {"7A/ann", "7A/bob", "7B/cy"}),
        ("all/ann/{} all/bob/{} all/cy/{}", "depth=2", {"ann", "bob", "cy"}),
        ("ann/mon/{} ann/tue/{} ann/wed/{}", "depth=0", {"h"}),
        ("ann/mon/{} ann/tue/{} bob/{}", "depth=1", {"ann", "bob"}),
    ],
)
def test_a_doubtful_reading_fails_until_an_option_settles_it(check, names, layout, people):
    pairs = zip(names.split(), RIGHT, strict=True)
    files = {name.format(f"{case}.out"): RIGHT[case] for name, case in pairs}
    doubtful = check(files)
    assert re.search(f"h: unchecked: it was read as .*--hand-in {layout}", doubtful.stderr)
    settled = check(files, "--hand-in", layout)
    assert tallies(settled).keys() == people
    assert settled.stderr == ""


def test_two_groups_that_look_like_perfect_hand_ins_do_not_give_status_0(check):
    files = {}
    for group in ("7A", "7B"):
        files |= {f"{group}/pupil-{'abc'[int(n) - 1]}/{n}.out": RIGHT[n] for n in RIGHT}
    run = check(files)
    assert tallies(run) == {"7A": {"correct": 3}, "7B": {"correct": 3}}
    assert run.exit_code == 1
    assert check(files, "--hand-in=depth=1").exit_code == 0


def test_names_that_only_resemble_those_of_canvas_merge_nobody(check):
    run = check(two_pupils("ann/run_1_2_{}.out", "bob/run_1_2_{}.out"))
    assert tallies(run).keys() == {"ann", "bob"}


def test_in_teams_the_newest_version_counts(check):
    files = named("Submitted files/Ann/Week 3/Version 2/{}.out", ONE_WRONG)
    files |= named("Submitted files/Ann/Week 3/Version 10/{}.out", RIGHT)
    files |= named("Submitted files/Bob/Week 3/Version 1/{}.out", RIGHT)
    files |= named("Working files/Bob/Week 3/{}.out", ONE_WRONG)
    run = check(files, "--hand-in=teams")
    assert tallies(run) == {"Ann": {"correct": 3}, "Bob": {"correct": 3}}
    assert "Version 2/2.out: skipped: an older version" in run.stderr
    assert run.exit_code == 0
    assert "--hand-in teams" in check(files).stderr


@pytest.mark.parametrize(
    ("key", "options", "ann"),
    [
        (b"7 7 18", [], "missing"),
        (None, ["--part=3"], "missing"),
        (b"7", [], "correct"),
        (b"7 7 18", ["--part=1"], "correct"),
    ],
)
def test_parts_are_required_by_the_key_or_the_option(puzzledrop, tmp_path, key, options, ann):
    write(tmp_path, {"t/a.in": SNAKE, "h/ann/a.out": b"7", "h/bob/a.out": b"7 7 18"})
    if key:
        write(tmp_path, {"t/a.ans": key})
    run = puzzledrop("solve", "t", "--answers=h", "--json", *options)
    assert verdicts(run) == {("ann", "t/a.in"): ann, ("bob", "t/a.in"): "correct"}
    assert run.exit_code == (0 if ann == "correct" else 1)


def test_a_key_beside_an_answer_names_the_parts(puzzledrop, tmp_path):
    write(tmp_path, {"a.in": SNAKE, "a.ans": b"7 7 18", "a.out": b"7"})
    run = puzzledrop("solve", "a.in")
    assert "missing: the file says 7; the answer is 7 (no answer to parts 2 and 3)" in run.stderr


def test_one_part_is_told_from_three_even_if_none_is_required(puzzledrop, tmp_path):
    write(tmp_path, {"t/a.in": SNAKE, "h/ann/a.out": b"7", "h/bob/a.out": b"7 7 18"})
    counted = tallies(puzzledrop("solve", "t", "--answers=h"))
    assert counted["ann"] == {"correct": 1, "right parts": 1}
    assert counted["bob"] == {"correct": 1, "right parts": 3}


@pytest.mark.parametrize(
    ("folder", "solved"),
    [("x", 0), ("drops/class", 0), (f"drops/class/{'a' * 20}/20260102-030405-{'b' * 12}", 1)],
)
def test_the_pages_archive_is_special_only_in_the_pages_folder(paused, folder, solved):
    archive = as_zip({"a.puzzle": SNAKE})
    assert paused.solve(f"{folder}/chosen-files.tar.gz", archive)["summary"]["solved"] == solved
    assert paused.solve(f"{folder}/other.tar.gz", archive)["summary"]["solved"] == 0
