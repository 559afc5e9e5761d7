"""An output replaces only an empty file, or one that the same option wrote."""

import errno
import os
import subprocess
from pathlib import Path

import pytest

from tests.support.files.packers import as_zip
from tests.support.page.classroom import Coach
from tests.support.samples import CYCLE, ROOT, SUSHI, TYPO, posix_only, write
from tests.support.stack.serving import PUZZLEDROP

FILES = {"a.in": SUSHI, "b.txt": CYCLE, "typo": TYPO, "c.out": b"oops", "mine.txt": b"7,7,18\n"}
FILES |= {"z.zip": as_zip({"a.in": SUSHI}), "hello.txt": b"Hello", "link": b""}

# Each command line, with what it writes. The file's name follows it.
WRITERS = {
    "solve a.in --csv": "results",
    "submit a.in {stack} --csv": "results",
    "wait a.in {stack} --csv": "results",
    "report {stack} --csv": "results",
    "solve a.in --html": "report",
    "submit a.in {stack} --html": "report",
    "wait a.in {stack} --html": "report",
    "report {stack} --html": "report",
    "show a.in --svg": "picture",
    "show a.in --html": "replay",
    "board w1 {stack} --csv": "grades",
    "board w1 {stack} --html": "board",
    "exercise w1 pet_snake --roster class.txt {stack} --csv": "links",
}
# Each release wrote its own. A file's name, up to any hyphen, says what it is.
RELEASED = sorted((ROOT / "tests/release").glob("**/outputs/*"))
OTHER_PEOPLES = {
    "roster.csv": b"name,email\nAnn,ann@example.org\n",
    "quoted.csv": '\ufeff"name","archive"\r\n"Ann","box 7"\r\n'.encode(),
    "saved.csv": "\ufeffname,parts_solved,tries,mark\r\nAnn,3,4,A\r\n".encode(),
    "solution.py": b"print(7)\n",
    "blank.txt": b"\n",
    "logo.svg": b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><title>7b</title>',
    "inkscape.svg": b'<?xml version="1.0"?>\n<!-- Created with Inkscape -->\n<svg\n   width="9"/>',
    "index.html": b'<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
    b'<meta http-equiv="Content-Security-Policy" content="default-src \'self\'">\n</head>\n'
    b'<body>\n<main>\n<h1>Our club</h1>\n<ul id="totals">',
}


@pytest.fixture
def write_to(live, puzzledrop, tmp_path):
    """Runs one of the writers' lines, on a stack that has a result and an exercise."""
    write(tmp_path, {"a.in": SUSHI, "class.txt": b"Ann\n"})
    live.upload("a.in", SUSHI)
    puzzledrop("wait", "a.in", "--endpoint-url", live.url)
    Coach(puzzledrop, live.url).enrol("Ann")

    def run(line, path):
        return puzzledrop(*line.format(stack=f"--endpoint-url {live.url}").split(), path)

    return run


def assert_refused(run, path, content):
    assert run.stderr.startswith(f"Error: Refusing to replace {path}: ")
    assert run.stdout == ""
    assert run.exit_code == 2
    assert path.read_bytes() == content


def test_a_roster_and_a_program_are_not_replaced(puzzledrop, tmp_path):
    write(tmp_path, OTHER_PEOPLES | {"1.in": SUSHI})
    run = puzzledrop("solve", "1.in", "--csv", "roster.csv", "--html", "solution.py")
    assert_refused(run, Path("roster.csv"), OTHER_PEOPLES["roster.csv"])
    assert Path("solution.py").read_bytes() == OTHER_PEOPLES["solution.py"]


def test_no_option_replaces_someone_elses_file(write_to, tmp_path, subtests):
    write(tmp_path, OTHER_PEOPLES)
    for line in WRITERS:
        for name, content in OTHER_PEOPLES.items():
            with subtests.test(f"{line} {name}"):
                assert_refused(write_to(line, name), Path(name), content)


def test_each_option_replaces_an_empty_file_and_then_its_own_but_for_links(write_to, subtests):
    path = Path("out")
    for line, kind in WRITERS.items():
        with subtests.test(line):
            path.write_bytes(b"")
            assert write_to(line, path).exit_code == 0
            assert path.read_bytes()
            assert write_to(line, path).exit_code == (2 if kind == "links" else 0)


def test_of_every_releases_outputs_an_option_replaces_only_its_own(write_to, subtests):
    assert len({released.parent for released in RELEASED}) >= 4
    path = Path("out")
    for line, kind in WRITERS.items():
        for released in RELEASED:
            with subtests.test(f"{line} {released.relative_to(ROOT)}"):
                content = released.read_bytes() + b"the old end"
                path.write_bytes(content)
                run = write_to(line, path)
                if kind == released.stem.partition("-")[0] and kind != "links":
                    assert run.exit_code == 0
                    assert b"the old end" not in path.read_bytes()
                else:
                    assert_refused(run, path, content)


@pytest.mark.parametrize("line", ["solve a.in --csv", "board w1 {stack} --csv"])
def test_a_sheet_to_which_a_column_was_added_is_kept(write_to, line):
    sheet = Path("sheet.csv")
    write_to(line, sheet)
    content = sheet.read_bytes().replace(b"\r\n", b",mark\r\n")
    sheet.write_bytes(content)
    assert_refused(write_to(line, sheet), sheet, content)


@posix_only
def test_only_its_owner_can_read_a_file_of_links(write_to):
    links = Path("links.csv")
    links.touch(0o644)
    write_to("exercise w1 pet_snake --roster class.txt {stack} --csv", links)
    assert links.stat().st_mode & 0o777 == 0o600


def test_a_grade_sheet_to_which_links_were_added_is_kept(write_to):
    grades = Path("grades.csv")
    write_to("board w1 {stack} --csv", grades)
    links = write_to("exercise w1 pet_snake --roster class.txt {stack} --csv", "-").stdout
    content = grades.read_bytes() + links.encode()
    grades.write_bytes(content)
    assert_refused(write_to("board w1 {stack} --csv", grades), grades, content)


@pytest.mark.parametrize("title", ["", "</h1>\n<b>", "'" * 5000], ids=["none", "markup", "long"])
def test_a_report_is_known_whatever_its_title(puzzledrop, title):
    for _ in range(2):
        run = puzzledrop("solve", "-", "--html=r.html", "--title", title, input=SUSHI)
        assert run.exit_code == 0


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
        "show a.in --svg new --html new",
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
    assert run.stderr.startswith(("Error: Refusing", "Error: Cannot write", "Error: --"))
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == FILES | {"link": SUSHI}


def test_an_earlier_output_is_replaced_and_is_no_input(puzzledrop, tmp_path):
    write(tmp_path, {"a.in": SUSHI})
    for _ in range(2):
        assert puzzledrop("solve", ".", "--csv=out.txt", "--html=answers").stdout == "sushi\n"
    assert puzzledrop("solve", "a.in", "out.txt", "--csv=out.txt").stdout == "sushi\n"


def test_when_the_disk_fills_the_old_report_stays_whole(puzzledrop, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    puzzledrop("solve", "-", "--html=r.html", input=CYCLE)
    last_week = Path("r.html").read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    run = puzzledrop("solve", "-", "--html=r.html", input=SUSHI)
    assert run.stdout == "sushi\n"
    assert run.exit_code == 2
    assert "r.html: No space left" in run.stderr
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [last_week]


@posix_only
def test_a_symlink_does_not_lead_it_to_a_puzzle(puzzledrop, tmp_path):
    write(tmp_path, {"a.in": b"Hello", "b.in": SUSHI})
    (tmp_path / "out.csv").symlink_to("a.in")
    assert_refused(puzzledrop("solve", "b.in", "--csv", "out.csv"), Path("out.csv"), b"Hello")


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
