"""`solve`, and `submit` wherever it must print the same."""

import csv
import errno
import json
import os
import signal
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.support.puzzles.generators import zip_of
from tests.support.samples import (
    CYCLE,
    JUDGE_DATA,
    SNAKE,
    SUSHI,
    TYPO,
    needs_judge_data,
    snake_that_eats,
    write,
)
from tests.support.schema import checked
from tests.support.stack.driver import eventually
from tests.support.stack.serving import PUZZLEDROP

both = pytest.mark.parametrize("command", ["solve", pytest.param("submit", marks=pytest.mark.slow)])

BATCH = {
    "a.in": SUSHI,
    "a.ans": b"sushi\n",
    "deep/b.txt": SNAKE,
    "deep/b.ans": b"7\n7\n19\n",
    "c": b"Title\n" + CYCLE,
    "d.in": TYPO,
    "e.ans": b"7",
    "photo.png": b"\x89PNG",
    ".hidden/f.in": TYPO,
}
BATCH_TABLE = """\
result    file              puzzle        answer             file says  remark
rejected  batch/d.in        -             malformed, line 4             batch/e.ans is unpaired
wrong     batch/deep/b.txt  pet_snake     7 7 18             7 7 19     wrong in part 3
correct   batch/a.in        treasure_map  sushi              sushi
solved    batch/c           treasure_map  cykel                         batch/e.ans is unpaired

folder  correct  wrong  unchecked  missing  solved  rejected
.             1      0          1        0       1         1
deep          0      1          0        0       0         0

4 puzzles: 3 solved, 1 rejected, 1 correct, 1 wrong, 1 unchecked, 1 skipped
"""
BATCH_REMARKS = """\
batch/e.ans: unchecked: it fits no puzzle. Name it like its input
batch/photo.png: skipped: not named as a puzzle or an answer
batch/c: note: Skipped line 1: "Title".
batch/d.in: malformed: line 4, column 2: Expected one of the cells < > ^ v A B, but found '?'.
"""


def documents(run):
    return [checked(json.loads(line)) for line in run.stdout.splitlines()]


@both
def test_one_puzzle_prints_its_bare_answer(puzzledrop, command):
    run = puzzledrop(command, "-", input=SNAKE)
    assert run.stdout == "7\n"
    assert run.stderr == ""
    assert run.exit_code == 0


def test_a_refusal_prints_no_answer(puzzledrop):
    run = puzzledrop("solve", "-", input=TYPO)
    assert run.stdout == ""
    assert run.exit_code == 1
    assert "line 4, column 2" in run.stderr


@both
@pytest.mark.parametrize("packed", [False, True], ids=["folder", "zip"])
def test_a_batch_prints_failures_first_and_then_totals(puzzledrop, tmp_path, command, packed):
    if packed:
        write(tmp_path, {"batch": zip_of(BATCH)})
    else:
        write(tmp_path / "batch", BATCH)
    run = puzzledrop(command, "batch")
    assert run.stdout == BATCH_TABLE
    assert run.stderr == BATCH_REMARKS
    assert run.exit_code == 1


@both
def test_json_is_one_document_a_puzzle_under_the_users_names(puzzledrop, tmp_path, command):
    files = {"1/in.txt": SUSHI, "2/in.txt": CYCLE, "2/in.ans": b"sushi"}
    write(tmp_path, files | {"z.zip": zip_of({"in.txt": SNAKE})})
    run = puzzledrop(command, "--json", "1/in.txt", "2/in.txt", "z.zip")
    assert [
        (item["source"]["archive"], item["source"]["name"], item["answer"], item.get("verdict"))
        for item in documents(run)
    ] == [
        (None, "1/in.txt", "sushi", None),
        (None, "2/in.txt", "cykel", "wrong"),
        ("z.zip", "in.txt", "7", None),
    ]
    assert run.exit_code == 1


def test_answer_files_from_a_shell_glob_are_paired_or_reported(puzzledrop, tmp_path):
    write(tmp_path, {"a.in": SUSHI, "a.ans": b"cykel", "b.ans": b"7"})
    run = puzzledrop("solve", "a.ans", "a.in", "b.ans")
    assert run.stdout == "sushi\n"
    assert run.exit_code == 1
    assert "a.in: wrong: the file says cykel; the answer is sushi" in run.stderr
    assert "b.ans: unchecked: it fits no puzzle. Name it like its input" in run.stderr


@needs_judge_data
@both
def test_all_real_inputs_are_correct(puzzledrop, command):
    run = puzzledrop(command, "--json", JUDGE_DATA)
    count = len(list(JUDGE_DATA.rglob("*.in")))
    assert [document["verdict"] for document in documents(run)] == ["correct"] * count
    assert run.exit_code == 0


def test_puzzle_overrides_detection(puzzledrop):
    run = puzzledrop("solve", "--puzzle", "treasure_map", "-", input=SNAKE)
    assert run.exit_code == 1
    assert "malformed" in run.stderr


@both
def test_a_huge_file_is_refused_by_its_size(puzzledrop, tmp_path, command):
    write(tmp_path, {"folder/huge.in": SUSHI, "folder/fine.in": SUSHI})
    os.truncate("folder/huge.in", 8 << 30)
    found = documents(puzzledrop(command, "--json", "folder/huge.in", "folder"))
    codes = [document.get("error", {}).get("code") for document in found]
    assert codes == ["too_large", None, "too_large"]


def test_finding_no_puzzle_is_a_failure(puzzledrop):
    run = puzzledrop("solve", ".")
    assert run.exit_code == 1
    assert "Found no puzzle" in run.stderr


def test_a_missing_path_is_the_commands_own_failure(puzzledrop):
    run = puzzledrop("solve", "nowhere.in")
    assert run.stderr == "Error: There is no file or folder named nowhere.in.\n"
    assert run.exit_code == 2


def test_users_text_reaches_the_terminal_as_text(puzzledrop, tmp_path):
    files = {"\x1b[2J[red]\u202e\n.in": b"title \x1b]0;x\x07\xc2\x9b\n" + SUSHI, "b.in": SUSHI}
    write(tmp_path, {"z.zip": zip_of(files | {"b.ans": b"\x1bc", "\x1b[1m.png": b""})})
    run = puzzledrop("solve", "z.zip")
    assert run.output.replace("\n", "").isprintable()
    for shown in (r"\x1b[2J[red]\u202e\n.in", r"\x1b]0;x\x07\x9b", r"\x1bc", r"\x1b[1m.png"):
        assert shown in run.output


def test_csv_opens_as_utf8_and_holds_no_formula(puzzledrop, tmp_path):
    names = ["+1.in", "-1.in", "=1+1.in", "@a.in", 'å,"b";=c.in']
    files = dict.fromkeys(names, SNAKE) | {"=1+1.ans": b"-5", "typo.in": TYPO}
    write(tmp_path, {"z.zip": zip_of(files)})
    puzzledrop("solve", "z.zip", "--csv", "out.csv")

    text = (tmp_path / "out.csv").read_bytes().decode()
    assert text.startswith("\ufeff")
    wrong, rejected, *rest = csv.DictReader(text[1:].splitlines())
    assert wrong["name"] == "'=1+1.in"
    assert wrong["expected"] == "'-5"
    assert wrong["parts"] == "7 7 18"
    assert rejected["code"] == "malformed"
    assert rejected["line"] == "4"
    assert rejected["column"] == "2"
    assert [row["name"] for row in rest] == ["'+1.in", "'-1.in", "'@a.in", 'å,"b";=c.in']


def test_version(puzzledrop):
    assert puzzledrop("--version").stdout == f"puzzledrop {version('puzzledrop')}\n"


@both
def test_what_cannot_be_read_is_listed_as_missing(puzzledrop, tmp_path, monkeypatch, command):
    def deny(real):
        def unless_locked(path, *rest, **options):
            if "locked" in str(path):
                raise PermissionError(errno.EACCES, "Permission denied", path)
            return real(path, *rest, **options)

        return unless_locked

    write(tmp_path / "all", {"a.in": SUSHI, "locked/b.in": SUSHI, "locked.in": SUSHI})
    monkeypatch.setattr(os, "scandir", deny(os.scandir))
    monkeypatch.setattr("builtins.open", deny(open))
    run = puzzledrop(command, "all")
    assert run.stdout.endswith("1 puzzle: 1 solved, 2 with no result\n")
    assert "all/locked: Permission denied" in run.stderr
    assert run.exit_code == 2


def test_several_cores_print_what_one_does(puzzledrop, tmp_path, monkeypatch):
    write(tmp_path, BATCH | {f"{n}.in": snake_that_eats(n % 25 + 1) for n in range(60)})
    alone = puzzledrop("solve", "--json", ".")
    write(tmp_path, {f"zz{n}.in": SUSHI.ljust(1 << 20, b"\n") for n in range(2)})
    together = puzzledrop("solve", "--json", ".")
    assert documents(together)[:-2] == documents(alone)
    assert together.stderr == alone.stderr


@pytest.mark.parametrize(
    ("data", "part", "printed", "status"),
    [(SNAKE, 3, "18\n", 0), (SUSHI, 1, "sushi\n", 0), (SUSHI, 2, "", 2)],
)
def test_part_chooses_the_bare_answer(puzzledrop, data, part, printed, status):
    run = puzzledrop("solve", "-", "--part", part, input=data)
    assert run.stdout == printed
    assert run.exit_code == status


@pytest.mark.slow
@both
def test_ctrl_c_ends_a_long_run_and_all_its_workers(tmp_path, command):
    """The work would take minutes, and the pipe closes only when no process is left."""
    slow = b"words\n" * 170_000 + SUSHI
    write(tmp_path, {"a.in": SUSHI, "slow.in": slow})
    for number in range(3000 if command == "solve" else 300):
        (tmp_path / f"slow-{number}.in").hardlink_to(tmp_path / "slow.in")
    with subprocess.Popen(
        [PUZZLEDROP, command, "--json", tmp_path],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        if command == "solve":
            assert json.loads(process.stdout.readline())["answer"] == "sushi"
        else:
            time.sleep(5)
        os.killpg(process.pid, signal.SIGINT)
        _, remarks = process.communicate(timeout=30)
    assert process.returncode == 2
    assert b"Traceback" not in remarks


@pytest.mark.slow
def test_a_terminal_gets_a_progress_bar_for_slow_work(tmp_path):
    termios = pytest.importorskip("termios")
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    write(tmp_path, {f"{n}.in": b">\n" * 500_000 + b"1,0\n" for n in range(6)})
    subprocess.run([PUZZLEDROP, "solve", tmp_path], stdout=subprocess.DEVNULL, stderr=terminal)
    assert b"Solving" in os.read(screen, 1 << 16)


@pytest.mark.parametrize(
    ("setting", "has_colour"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)]
)
def test_a_terminal_that_wants_no_colour_gets_none(tmp_path, setting, has_colour):
    pytest.importorskip("termios")
    screen, terminal = os.openpty()
    environment = os.environ | {"NO_COLOR": "", "TERM": "xterm"} | setting
    subprocess.run([PUZZLEDROP, "solve", write(tmp_path, BATCH)], stdout=terminal, env=environment)
    assert (b"\x1b[" in os.read(screen, 1 << 16)) == has_colour


def test_a_dash_sends_the_csv_alone_to_standard_output(puzzledrop, tmp_path):
    run = puzzledrop("solve", "-", "--csv", "-", input=SUSHI)
    assert [row["answer"] for row in csv.DictReader(run.stdout.splitlines())] == ["sushi"]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the workers in /proc")
@pytest.mark.slow
def test_a_killed_worker_gives_one_line(tmp_path):
    write(tmp_path, {f"{n}.in": b">\n" * 500_000 + b"1,0\n" for n in range(20)})
    with subprocess.Popen(
        [PUZZLEDROP, "solve", tmp_path], stderr=subprocess.PIPE, text=True
    ) as run:
        children = Path(f"/proc/{run.pid}/task/{run.pid}/children")
        os.kill(int(eventually(lambda: children.read_text("utf-8").split())[-1]), signal.SIGKILL)
        (line,) = run.stderr.read().splitlines()
    assert "was killed" in line
    assert run.returncode == 2
