"""Status 0 means that every answer file was compared with its puzzle, and was right."""

import json
import random
import re

import pytest

from tests.solver.judging.test_hand_ins import counts
from tests.support.files import exports
from tests.support.files.exports import (
    ALL_RIGHT,
    CASES,
    EXPORTS,
    HAS_ONE_WRONG,
    MAPS,
    ONE_WRONG,
    RIGHT,
    named,
    two_pupils,
)
from tests.support.files.packers import as_zip
from tests.support.properties import random_cases
from tests.support.samples import ROOT, SNAKE, SUSHI, write

both_forms = pytest.mark.parametrize("zipped", [False, True], ids=["unzipped", "zipped"])


@pytest.fixture
def check(puzzledrop, tmp_path):
    def run(files, pattern=None, zipped=True, inputs="cases", name="export"):
        write(tmp_path, CASES)
        if zipped:
            write(tmp_path, {name: as_zip(files)})
        else:
            write(tmp_path / name, files)
        options = ["--hand-in", pattern] if pattern else []
        return puzzledrop("solve", inputs, "--answers", name, *options)

    return run


@both_forms
@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_each_pupil_their_row(check, name, zipped):
    files, pattern, expected = EXPORTS[name]
    run = check(files, pattern, zipped)
    assert counts(run) == expected
    assert run.exit_code == 1
    if pattern:  # Canvas and Moodle need no option
        assert check(files, None, zipped).output == run.output


@pytest.mark.parametrize(
    ("source", "layout", "people"),
    [
        ("Gradescope", "assignment_7_export/submission_{who}/{{}}.out", "501 502"),
        ("a shared folder", "Week 3/{{}} - {who}.out", "Ann Bob"),
    ],
)
def test_the_manuals_patterns(check, source, layout, people):
    manual = (ROOT / "docs/add-ons/hand-ins.md").read_text(encoding="utf-8")
    pattern = re.search(rf"\| {source}.*`'(.*)'` \|", manual)[1]
    people = people.split()
    run = check(two_pupils(*(layout.format(who=who) for who in people)), pattern)
    assert counts(run) == dict(zip(people, (ALL_RIGHT, HAS_ONE_WRONG), strict=True))


@pytest.mark.parametrize(
    "files",
    [named("bob-{}.out", ONE_WRONG), two_pupils("Week 3/{}.out", "Week 3/{}(1).out")],
    ids=["flat", "same names"],
)
def test_answers_that_fit_nothing_are_counted_with_the_next_step(check, files):
    run = check(files)
    assert "3 unchecked" in run.stdout
    assert "--hand-in" in run.stderr
    assert run.exit_code == 1


def test_a_guess_says_how_the_export_was_read(check):
    run = check({f"all/s{501 + (case == '3')}/{case}.out": text for case, text in RIGHT.items()})
    assert re.search("the work of s501, s502.*--hand-in", run.stderr)


def test_a_lone_puzzle_takes_each_pupils_lone_answer(check):
    run = check({"ann/answer.txt": b"samuraj", "bob/output.txt": b"sushi"}, inputs="cases/2.in")
    assert counts(run) == {"ann": [1, 0, 0, 0], "bob": [0, 1, 0, 0]}


@pytest.mark.parametrize("pattern", ["(", "no group"])
def test_a_bad_pattern_is_refused(check, pattern):
    assert check({}, pattern).exit_code == 2


@pytest.mark.parametrize("command", ["solve", "submit", "report"])
@pytest.mark.parametrize(
    "files",
    [
        named("{}.in", MAPS) | named("{}.ans", RIGHT) | named("{}.out", ONE_WRONG),
        named("0{}.in", MAPS) | named("{}.out", ONE_WRONG),
    ],
    ids=["beside the key", "leading zero"],
)
def test_a_batch_with_one_wrong_answer(live, puzzledrop, tmp_path, command, files):
    write(tmp_path, {"all.zip": as_zip(files)})
    live.solve("all.zip", as_zip(files))
    target = [] if command == "solve" else ["--endpoint-url", live.url]
    paths = [] if command == "report" else ["all.zip"]
    run = puzzledrop(command, *target, *paths)
    assert run.stdout.endswith("2 correct, 1 wrong\n")
    assert run.exit_code == 1
    assert ("2.out is wrong" in run.stdout) == ("2.ans" in files)


def test_report_does_not_pass_answers_that_lie_in_another_archive(paused, puzzledrop):
    paused.solve("inputs.zip", as_zip(named("{}.in", MAPS)))
    paused.solve("outputs.zip", as_zip(named("{}.out", ONE_WRONG)))
    run = puzzledrop("report", "--endpoint-url", paused.url)
    assert run.stdout.endswith("3 solved, 3 unchecked\n")
    assert run.exit_code == 1


def test_a_tar_needs_no_end_mark(puzzledrop):
    assert puzzledrop("solve", "-", input=exports.NO_END_MARK).stdout.endswith("3 correct\n")


@pytest.mark.parametrize(
    ("said", "remark", "wrong_parts"),
    [(b"7 8 18", "(wrong in part 2)", [2]), (b"Part 3: 18", "(only part 3 of 3 answered)", None)],
)
def test_it_says_which_parts_are_wrong_or_answered(puzzledrop, tmp_path, said, remark, wrong_parts):
    write(tmp_path, {"a.in": SNAKE, "a.out": said})
    assert remark in puzzledrop("solve", "a.in").stderr
    document = json.loads(puzzledrop("solve", "a.in", "--json").stdout)
    assert document.get("wrong_parts") == wrong_parts


def random_class(rng, is_documented):
    """Gives the files of a class, and the names of those that are answers."""
    wrapper = rng.choice(["", "Week 3/", "export/all/", "results/"])
    shapes = ["{}.out", "0{}.out", "out/{}.txt", "work/output{}.txt", "{}.ans", "a/b/{}.OUT"]
    if not is_documented:
        shapes += ["{} (1).out", "my-{}-final.out", "{}.out.txt", "x{}.txt"]
    strays = {"notes.txt": b"I tried my best", "main.py": b"print(1)", "a.out": b"\x7fELF\0"}
    others = rng.sample(["ann", "sol", "Ans", "7", "in", "bob.v2"], rng.randint(1, 4))
    files = {}
    answers = []
    for pupil in ["Åsa Ö", *others]:
        own = named(rng.choice(shapes), RIGHT)
        separator = "/" if is_documented else rng.choice(["/", "/", "_", "/v1/"])
        answers += [f"{wrapper}{pupil}{separator}{name}" for name in own]
        own |= rng.choice([{}, named("tests/{}.ans", RIGHT), named("{}.in", MAPS)])
        own |= dict(rng.sample(sorted(strays.items()), rng.randint(0, 2)))
        files |= {f"{wrapper}{pupil}{separator}{name}": data for name, data in own.items()}
    return files | {rng.choice(["", wrapper]) + "index.html": b"<p>"}, answers


@random_cases(120)
def test_one_wrong_answer_in_any_class_never_gives_status_0(check, cases):
    rng = random.Random(20)
    for number in range(cases):
        files, answers = random_class(rng, is_documented=False)
        files[rng.choice(answers)] = rng.choice([b"7", b"sushi cykel", b"Part 1: 0\n"])
        assert check(files, zipped=number % 2, name=f"e{number}").exit_code == 1, files


@random_cases(120)
def test_a_class_that_is_all_right_in_a_documented_layout_gives_status_0(check, cases):
    rng = random.Random(21)
    for number in range(cases):
        files, _ = random_class(rng, is_documented=True)
        run = check(files, zipped=number % 2, name=f"e{number}")
        assert run.exit_code == 0, run.output


@pytest.mark.parametrize(
    "files",
    [
        {"result.txt": b"Answer: cykel (4 steps)"},
        {"output1.txt": SUSHI + b"cykel"},
        {"1.out": b"it isn't sushi"},
    ],
)
def test_a_wordy_wrong_answer_is_unchecked(puzzledrop, tmp_path, files):
    write(tmp_path / "own", files | {"1.in": SUSHI})
    write(tmp_path / "class/ann", files)
    write(tmp_path, {"cases/1.in": SUSHI})
    for arguments in (["own"], ["cases", "--answers=class"]):
        run = puzzledrop("solve", "--json", *arguments)
        assert json.loads(run.stdout)["verdict"] == "unchecked"


@pytest.mark.parametrize(
    "names", ["7A/ann/1.out 7A/bob/2.out 7B/cy/1.out 7B/cy/2.out", "sol/1.out sol/2.out Out/1.out"]
)
def test_pupils_who_may_have_been_merged_bring_a_warning(puzzledrop, tmp_path, names):
    write(tmp_path / "cases", {"1.in": SUSHI, "2.in": SUSHI})
    write(tmp_path / "h", dict.fromkeys(names.split(), b"sushi"))
    assert "--hand-in" in puzzledrop("solve", "cases", "--answers=h").stderr


@pytest.mark.parametrize("name", ["1.out", "output1.txt"])
def test_deleting_a_wrong_answer_clears_the_report(paused, puzzledrop, name):
    paused.solve("1.in", SUSHI)
    paused.solve(name, b"cykel")
    assert puzzledrop("report", "--endpoint-url", paused.url).exit_code == 1
    paused.s3.delete_object(Bucket="puzzles", Key=name)
    assert puzzledrop("report", "--endpoint-url", paused.url).exit_code == 0
