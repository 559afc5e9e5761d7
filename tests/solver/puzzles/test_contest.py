"""Ordinary contest problems as types: named, with whole answers and large inputs."""

import gzip
import json
import re
import shutil
import sys
import time
import zipfile
from pathlib import Path

import pytest

import solver
from puzzledrop import Client, InputError, ResultTimeout
from solver.puzzles import registry
from tests.support.files.packers import as_tar, as_zip
from tests.support.page.classroom import Coach
from tests.support.puzzles.contest import (
    ANSWERS,
    NUMBERS,
    OWN_CONTEST,
    install_judges_problems,
    install_own_problems,
    problem,
)
from tests.support.samples import CONTEST, SUSHI, needs_contest, write

DETECTOR = (
    "confidence=lambda text: Confidence.FAIR if text.source[0].isdigit() else Confidence.NONE"
)
LARGE = b"600000\n" + b"1\n" * 600_000
LARGE_ANSWER = "\n".join(map(str, range(1, 600_001)))


@pytest.fixture
def problems(packages):
    install_own_problems(packages)


def documents(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


@pytest.fixture
def judged(packages, puzzledrop, tmp_path):
    def judge(name, answer, fields=None, puzzle=NUMBERS):
        packages.install(name, problem(name, fields))
        write(tmp_path / name, {"1.in": puzzle, "1.out": answer})
        (document,) = documents(puzzledrop("solve", "--json", name))
        return document

    return judge


@pytest.mark.parametrize("command", ["solve", pytest.param("submit", marks=pytest.mark.slow)])
@pytest.mark.parametrize("whose", ["ours", pytest.param("the judges'", marks=needs_contest)])
def test_a_contest_is_all_correct_until_an_answer_of_each_problem_is_spoilt(
    packages, puzzledrop, tmp_path, whose, command
):
    folder = tmp_path / "contest"
    if whose == "ours":
        install_own_problems(packages)
        write(folder, OWN_CONTEST)
    else:
        install_judges_problems(packages)
        shutil.copytree(CONTEST, folder, copy_function=shutil.copyfile)
    run = puzzledrop(command, "--json", "contest")
    assert [each["verdict"] for each in documents(run)] == ["correct"] * len(
        [*folder.rglob("*.in")]
    )
    assert run.exit_code == 0

    spoilt = sorted(folder.glob("*/sample/1.ans"))
    for answer in spoilt:
        answer.write_bytes(b"9" + answer.read_bytes())
    run = puzzledrop(command, "--json", "contest")
    failed = [each["source"]["name"] for each in documents(run) if each["verdict"] != "correct"]
    assert failed == [each.with_suffix(".in").relative_to(tmp_path).as_posix() for each in spoilt]
    assert run.exit_code == 1


@pytest.mark.parametrize("with_metadata", [False, True])
def test_a_synced_contest_gets_the_same_verdicts(problems, paused, puzzledrop, with_metadata):
    for name, data in OWN_CONTEST.items():
        metadata = {"puzzle": name.partition("/")[0]} if with_metadata else {}
        paused.s3.put_object(Bucket="puzzles", Key=name, Body=data, Metadata=metadata)
    paused.drain()
    run = puzzledrop("report", "--json", "--endpoint-url", paused.url)
    assert {each["puzzle"]: each["verdict"] for each in documents(run)} == dict.fromkeys(
        ANSWERS, "correct"
    )
    assert run.exit_code == 0


@pytest.mark.parametrize(
    ("key", "named", "puzzle"),
    [
        ("largest/1.in", None, "largest"),
        ("largest/mean/week-1/1.in", None, "mean"),
        ("largest/1.in", "mean", "mean"),
        ("output.txt", "mean", "mean"),
        ("Any-Order/1.in", None, "any_order"),
    ],
)
def test_metadata_and_then_the_nearest_folder_name_the_type(problems, paused, key, named, puzzle):
    metadata = {"puzzle": named} if named else {}
    for name, data in {key: NUMBERS, f"{key}.zip": as_zip({"1.in": NUMBERS})}.items():
        paused.s3.put_object(Bucket="puzzles", Key=name, Body=data, Metadata=metadata)
    paused.drain()
    assert paused.result(key)["puzzle"] == puzzle
    assert paused.result(f"{key}.zip")["members"][0]["puzzle"] == puzzle


def test_an_archive_counts_as_a_folder(problems, paused):
    inner = as_zip({"1.in": NUMBERS})
    document = paused.solve("mean.tar.gz", as_tar({"1.in": NUMBERS, "largest.zip": inner}))
    assert [member["puzzle"] for member in document["members"]] == ["mean", "largest"]


def test_a_folder_yields_to_a_detector_that_does_not_recognise_the_file(packages, paused):
    packages.install("largest", problem("largest", DETECTOR.replace("[0].isdigit()", "[0] == '3'")))
    assert paused.solve("largest/map.in", SUSHI)["answer"] == "sushi"


@pytest.mark.parametrize("command", ["solve", "submit"])
def test_on_disk_only_the_root_and_what_lies_below_it_count(
    problems, live, puzzledrop, tmp_path, monkeypatch, command
):
    def types(*arguments):
        target = ["--endpoint-url", live.url] if command == "submit" else []
        run = puzzledrop(command, "--json", *target, *arguments)
        return [each.get("puzzle") or each["error"]["code"] for each in documents(run)]

    write(tmp_path, {"mean/1.in": NUMBERS, "mean/sub/2.in": NUMBERS})
    assert types("mean") == ["mean", "mean"]
    assert types("mean/1.in") == ["mean"]
    assert types("mean/sub") == ["unknown_puzzle"]
    assert types("mean/1.in", "--puzzle=largest") == ["largest"]
    monkeypatch.chdir("mean")
    assert types(".") == ["mean", "mean"]


def test_the_client_names_the_type(problems, live):
    with Client(endpoint_url=live.url) as client:
        assert client.solve(NUMBERS, puzzle="largest").answer == "5"
        puzzle, archive = client.map([NUMBERS, as_zip({"1.in": NUMBERS})], puzzle="call")
        assert puzzle.answer == "sum(4, 1, 5)"
        assert archive.members[0].answer == "sum(4, 1, 5)"
        assert client.wait(client.upload("1.in", NUMBERS, puzzle="totals")).answer == "4\n5\n10"
        with pytest.raises(InputError, match=r"no puzzle type 'lagrest'.* largest"):
            client.solve(NUMBERS, puzzle="lagrest")


def test_an_unknown_name_in_the_metadata_gets_the_known_ones(problems, paused):
    paused.s3.put_object(Bucket="puzzles", Key="a", Body=NUMBERS, Metadata={"puzzle": "lagrest"})
    paused.drain()
    assert "largest, mean" in paused.result("a")["error"]["message"]


@pytest.mark.parametrize("data", [NUMBERS, as_zip({"1.in": NUMBERS})], ids=["file", "archive"])
def test_new_metadata_on_the_same_bytes_is_solved_again_without_versions(problems, paused, data):
    suspended = {"Status": "Suspended"}
    paused.s3.put_bucket_versioning(Bucket="puzzles", VersioningConfiguration=suspended)
    for name in ("largest", "mean"):
        paused.s3.put_object(Bucket="puzzles", Key="a", Body=data, Metadata={"puzzle": name})
        paused.drain()
        result = paused.result("a")
        assert result.get("members", [result])[0]["puzzle"] == name


def test_until_then_the_old_types_result_is_not_taken_for_current(problems, paused):
    suspended = {"Status": "Suspended"}
    paused.s3.put_bucket_versioning(Bucket="puzzles", VersioningConfiguration=suspended)
    with Client(endpoint_url=paused.url) as client:
        client.upload("a", NUMBERS, puzzle="largest")
        paused.drain()
        time.sleep(1)  # S3's times have whole seconds
        client.upload("a", NUMBERS, puzzle="mean")
        assert list(client.pending()) == ["a"]
        with pytest.raises(ResultTimeout, match="older upload"):
            client.wait("a", timeout=0)


def test_a_loose_answer_may_be_larger_than_any_input(packages, paused, puzzledrop):
    source = problem("largest").replace("str(max(numbers(text)))", "'word ' * 300_000")
    packages.install("largest", source)
    paused.solve("largest/1.in", NUMBERS)
    paused.upload("largest/1.ans", b"word " * 300_000)
    (document,) = documents(puzzledrop("report", "--json", "--endpoint-url", paused.url))
    assert document["verdict"] == "correct"


@pytest.mark.parametrize(
    ("data", "may_be_theirs"), [("4 4\n1 2\n2 3\n", True), ("2\n3\n>>v\nB<Q\n", False)]
)
def test_a_file_that_is_not_clearly_built_in_is_told_how_to_name_its_type(
    packages, data, may_be_theirs
):
    packages.install("largest", problem("largest"))
    with pytest.raises(solver.PuzzleError) as raised:
        solver.solve(data)
    assert ("never detected: largest. Put the file" in raised.value.message) == may_be_theirs


def test_a_tie_is_ambiguous_and_says_how_to_choose(packages):
    packages.install("largest", problem("largest", DETECTOR))
    packages.install("mean", problem("mean", DETECTOR))
    with pytest.raises(solver.PuzzleError, match=r"largest and mean.*folder.*--puzzle") as raised:
        solver.solve(NUMBERS)
    assert raised.value.code == "ambiguous"
    assert solver.solve(NUMBERS, "largest").answer == "5"


@pytest.mark.parametrize(
    ("name", "answer", "verdict", "reason"),
    [
        ("totals", b"4 5\r\n\r\n10", "correct", ""),
        ("totals", b"4\n", "wrong", "ends before line 2"),
        ("totals", b"4\n5\n10\n10\n", "wrong", "Line 4"),
        ("totals", b"4\n\n6\n10\n", "wrong", 'Line 3 has "6", where the answer has "5"'),
        ("totals", b"", "wrong", "ends before line 1"),
        ("call", b"sum(4, 1, 5)", "correct", ""),
        ("call", b"sum(4, 1, 5))", "wrong", "Line 1"),
        ("largest", b"Answer: 5", "correct", ""),
        ("largest", b"5.0", "correct", ""),
        ("largest", b"NO: 5", "unchecked", "more besides"),
        ("largest", b"NO:5", "unchecked", "more besides"),
        ("largest", b"Answer=5", "correct", ""),
        ("largest", b"5 5", "wrong", "past the answer's end"),
        ("largest", b"IMPOSSIBLE", "wrong", "Line 1"),
        ("totals", b"4 05 10", "wrong", "Line 1"),
        ("largest", b"6", "wrong", ""),
        ("mean", b"3.3336", "correct", ""),
        ("mean", b"0.33333e1", "correct", ""),
        ("mean", b"3.334", "wrong", ""),
        ("mean", b"nan", "wrong", "nan"),
        ("any_order", b"5 4 1", "correct", ""),
        ("any_order", b"5 4", "wrong", "Line 1"),
        ("any_order", b"five", "unchecked", "any_order has a bug: ValueError"),
    ],
)
def test_an_answer_is_compared_whole(judged, name, answer, verdict, reason):
    document = judged(name, answer)
    assert document["verdict"] == verdict
    assert reason in document.get("reason", "")


@pytest.mark.parametrize(("answer", "verdict"), [(b"\n", "correct"), (b"0", "wrong")])
def test_an_answer_may_be_empty(judged, answer, verdict):
    assert judged("totals", answer, puzzle=b"0\n")["verdict"] == verdict


def test_numbered_endings_pair_and_other_files_are_not_given_to_the_type(problems, paused):
    files = {"a.in.1": b"1\n5\n", "a.out.1": b"5", "a.desc": b"one small case"}
    (member,) = paused.solve("largest.zip", as_zip(files))["members"]
    assert member["verdict"] == "correct"
    assert paused.solve("largest/a.desc", files["a.desc"])["error"]["code"] == "unknown_puzzle"


def test_a_string_of_digits_is_no_number(judged):
    assert judged("any_order", b"101", fields="", puzzle=b"1\n0101\n")["verdict"] == "wrong"


def test_without_the_type_a_checkers_mismatch_is_unchecked_and_a_tolerance_holds(
    packages, problems, paused, puzzledrop
):
    for name, data in OWN_CONTEST.items():
        paused.upload(name, data)
    paused.drain()
    for name in ANSWERS:
        packages.remove(name)
    run = puzzledrop("report", "--json", "--endpoint-url", paused.url)
    verdicts = {each["puzzle"]: each["verdict"] for each in documents(run)}
    assert verdicts == dict.fromkeys(ANSWERS, "correct") | {"any_order": "unchecked"}


def test_a_pupils_try_has_the_types_tolerance(packages, paused, puzzledrop):
    fields = f"tolerance=1e-4, random_case=lambda rng: {NUMBERS!r}"
    packages.install("mean", problem("mean", fields))
    ann = Coach(puzzledrop, paused.url).enrol("Ann", puzzle="mean")["Ann"]
    ann.check("3.3333")
    assert ann.verdicts() == ["correct"]


def test_solve_prints_an_answer_as_its_lines(problems, puzzledrop):
    assert puzzledrop("solve", "-", "--puzzle=totals", input=NUMBERS).stdout == "4\n5\n10\n"


@pytest.mark.slow
def test_a_large_input_is_judged_and_its_long_answer_is_shown_in_brief(
    problems, paused, puzzledrop, tmp_path
):
    files = {"1.in": LARGE, "1.ans": LARGE_ANSWER.encode() + b"0"}
    files |= {"2.in.gz": gzip.compress(LARGE), "2.ans": LARGE_ANSWER.encode()}
    assert paused.solve("totals/1.in", LARGE)["answer"] == LARGE_ANSWER
    members = paused.solve("totals.tar", as_tar(files))["members"]
    assert [member["verdict"] for member in members] == ["wrong", "correct"]

    write(tmp_path / "totals", files)
    run = puzzledrop("solve", "totals", "--html=r.html", "--csv=r.csv")
    assert "Line 600,000" in run.stdout
    assert "(600,000 lines)" in run.stdout
    assert len(run.stdout) < 1000
    assert Path("r.html").stat().st_size < 100_000
    assert Path("r.csv").stat().st_size < 200_000


@pytest.mark.parametrize("key", ["largest/1.in", "1.in"])
def test_one_types_limit_is_no_others(problems, paused, key):
    error = paused.solve(key, LARGE)["error"]
    assert error["code"] == "too_large"
    assert "1 MiB" in error["message"]


@pytest.mark.parametrize("command", ["solve", pytest.param("submit", marks=pytest.mark.slow)])
def test_the_author_sees_their_bug_and_the_result_does_not_quote_it(
    problems, puzzledrop, tmp_path, capfd, command
):
    write(tmp_path, {"largest/1.in": b"1\nsecret\x1b\n"})
    run = puzzledrop(command, "--json", "largest")
    shown = run.stderr + capfd.readouterr().err
    assert "in numbers" in shown
    assert "ValueError: invalid literal for int() with base 10: 'secret" in shown
    assert "secret" not in run.stdout


def test_the_plain_call_chains_the_bug(problems):
    with pytest.raises(solver.PuzzleError) as raised:
        solver.solve("1\nsecret\n", "largest")
    assert isinstance(raised.value.__cause__, ValueError)


def test_on_aws_the_log_gets_only_the_frames_and_the_class(problems, paused, monkeypatch, capfd):
    monkeypatch.setenv("AWS_LAMBDA_FUNCTION_NAME", "solver")
    paused.solve("largest/1.in", b"1\nsecret\n")
    log = "".join(capfd.readouterr())
    assert re.search("ValueError at .* in largest > .* in numbers", log)
    assert "secret" not in log


def test_any_edit_to_a_types_code_changes_the_version(packages):
    versions = set()
    for number in (1, 2):
        (packages.folder / "scratch_constants.py").write_text(f"LIMIT = {number}\n")
        for comment in ("", "# mended"):
            packages.install("mean", f"from scratch_constants import *\n{problem('mean')}{comment}")
            versions.add(registry.version())
    assert len(versions) == 4
    registry.forget_packages()
    assert registry.version() in versions


def test_backfill_solves_again_after_an_edit(packages, paused, puzzledrop):
    packages.install("largest", problem("largest").replace("max(", "min("))
    assert paused.solve("largest/1.in", NUMBERS)["answer"] == "1"
    paused.drain()
    packages.install("largest", problem("largest"))
    puzzledrop("backfill", "--endpoint-url", paused.url)
    paused.drain()
    assert paused.result("largest/1.in")["answer"] == "5"


def test_a_running_stack_solves_with_the_edited_code(packages):
    packages.install("largest", problem("largest").replace("max(", "min("))
    with Client() as client:
        before = client.wait(client.upload("largest/1.in", NUMBERS))
        packages.install("largest", problem("largest"))
        after = client.wait(client.upload("largest/2.in", NUMBERS))
    assert (before.answer, after.answer) == ("1", "5")
    assert after.solver_version == registry.version()


def test_a_type_in_a_wheel_on_the_path_loads(packages, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "zipped.whl", "w") as wheel:
        wheel.writestr("scratch_zipped.py", problem("largest"))
        wheel.writestr("zipped-1.dist-info/METADATA", "Name: zipped\nVersion: 1\n")
        entry = "[puzzledrop.puzzles]\nlargest = scratch_zipped:PUZZLE\n"
        wheel.writestr("zipped-1.dist-info/entry_points.txt", entry)
    monkeypatch.syspath_prepend(tmp_path / "zipped.whl")
    registry.forget_packages()
    try:
        assert solver.solve(NUMBERS, "largest").answer == "5"
    finally:
        sys.modules.pop("scratch_zipped", None)
        registry.forget_packages()
