"""An output never destroys a file."""

import errno
import os
import subprocess

import pytest

from tests.support.packers import as_zip
from tests.support.samples import CYCLE, SUSHI, TYPO, posix_only, write
from tests.support.serving import PUZZLEDROP

FILES = {"a.in": SUSHI, "b.txt": CYCLE, "typo": TYPO, "c.out": b"oops", "mine.txt": b"7,7,18\n"}
FILES |= {"z.zip": as_zip({"a.in": SUSHI}), "hello.txt": b"Hello", "link": b""}


@pytest.mark.parametrize(
    "line",
    [
        "solve --csv a.in b.txt",
        "solve a.in --html b.txt",
        "solve a.in --html typo",
        "solve a.in --csv c.out",
        "solve a.in --csv mine.txt",
        "submit a.in --csv z.zip",
        "solve hello.txt --csv ./hello.txt",
        "solve a.in --answers . --csv hello.txt",
        "solve b.txt --csv link",
        "solve a.in --csv new --html new",
        "solve a.in --csv nowhere/out.csv",
        "show a.in --svg a.in",
        "report --endpoint-url http://127.0.0.1:9 --csv a.in",
    ],
)
def test_it_is_refused_before_the_work_starts(puzzledrop, tmp_path, line):
    write(tmp_path, FILES)
    (tmp_path / "link").unlink()
    (tmp_path / "link").hardlink_to(tmp_path / "a.in")
    run = puzzledrop(*line.split())
    assert run.stdout == ""
    assert run.exit_code == 2
    assert run.stderr.startswith(("Error: Refusing", "Error: Cannot write", "Error: --csv and"))
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == FILES | {"link": SUSHI}


def test_an_earlier_output_is_replaced_and_is_no_input(puzzledrop, tmp_path):
    write(tmp_path, {"a.in": SUSHI})
    for _ in range(2):
        assert puzzledrop("solve", ".", "--csv=out.txt", "--html=answers").stdout == "sushi\n"
    for _ in range(2):
        assert puzzledrop("show", "a.in", "--svg=a.svg").exit_code == 0


def test_when_the_disk_fills_the_old_report_stays_whole(puzzledrop, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    write(tmp_path, {"r.html": b"last week"})
    monkeypatch.setattr(os, "fsync", full)
    run = puzzledrop("solve", "-", "--html=r.html", input=SUSHI)
    assert run.stdout == "sushi\n"
    assert run.exit_code == 2
    assert "r.html: No space left" in run.stderr
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"last week"]


@posix_only
def test_a_symlink_does_not_lead_it_to_a_puzzle(puzzledrop, tmp_path):
    write(tmp_path, {"a.in": b"Hello", "b.in": SUSHI})
    (tmp_path / "out.csv").symlink_to("a.in")
    assert "it holds a puzzle" in puzzledrop("solve", "b.in", "--csv", "out.csv").stderr


def test_the_file_that_takes_the_answer_is_no_answer_file(tmp_path):
    write(tmp_path, {"a.in": SUSHI})
    with (tmp_path / "a.ans").open("w") as output:
        subprocess.run([PUZZLEDROP, "solve", "a.in"], cwd=tmp_path, stdout=output, check=True)
    assert (tmp_path / "a.ans").read_text("utf-8") == "sushi\n"


@pytest.mark.parametrize("options", [[], ["--json"]])
@posix_only
def test_a_closed_pipe_is_no_wrong_answer_and_loses_no_file(tmp_path, options):
    write(tmp_path, {"a.in": SUSHI, "b.in": SUSHI})
    reading, writing = os.pipe()
    os.close(reading)
    command = [PUZZLEDROP, "solve", ".", "--csv=out.csv", *options]
    run = subprocess.run(command, cwd=tmp_path, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert run.returncode == 141
    assert run.stderr == b""
    assert (tmp_path / "out.csv").read_text("utf-8").count("sushi") == 4
