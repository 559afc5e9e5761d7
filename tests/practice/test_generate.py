"""`generate` and `show --trace`."""

import re
import subprocess

from tests.support.samples import SNAKE, SUSHI, posix_only, write
from tests.support.stack.serving import PUZZLEDROP


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_hard_cases_of_both_puzzles_share_a_folder_and_are_correct(puzzledrop):
    for puzzle in ("treasure_map", "pet_snake"):
        assert puzzledrop("generate", puzzle, "new/cases").exit_code == 0
    run = puzzledrop("solve", "new")
    assert re.search(r"\n(\d\d) puzzles: \1 solved, \1 correct\n", run.stdout)
    assert "longest-walk.in" in run.stdout
    assert "tail-just-left.in" in run.stdout
    assert run.stderr == ""


def test_a_seed_gives_the_same_files_and_another_seed_others(puzzledrop, tmp_path):
    for folder, seed in (("a", 5), ("b", 5), ("c", 6)):
        puzzledrop("generate", "treasure_map", folder, "--count=3", f"--seed={seed}")
    first, again, other = (contents(tmp_path / folder) for folder in "abc")
    assert first == again
    assert len(first) == 6
    assert len({data for data in [*first.values(), *other.values()] if len(data) > 10_000}) == 6


def test_it_never_replaces_a_file_and_then_writes_none(puzzledrop, tmp_path):
    write(tmp_path, {"one-row.ans": b"mine"})
    run = puzzledrop("generate", "treasure_map", ".")
    assert run.exit_code == 2
    assert contents(tmp_path) == {"one-row.ans": b"mine"}


def test_a_trace_has_a_header_and_a_line_for_each_move(puzzledrop):
    def trace(data, *options):
        run = puzzledrop("show", "-", "--trace", *options, input=data)
        return [line.split("\t") for line in run.stdout.splitlines()], run.exit_code

    rows, _ = trace(SNAKE)
    assert rows[0] == ["move", "x", "y", "eaten", "sushi_x", "sushi_y"]
    assert len(rows) == 41
    assert rows[20] == ["20", "7", "3", "7", "7", "1"]
    assert trace(SNAKE, "--part=2")[0][-1][::6] == ["18", "7"]
    assert trace(SNAKE, "--part=3")[0][-1][6:] == ["6", "3"]
    assert trace(SUSHI)[0][::3] == [["step", "row", "column", "cell"], ["3", "2", "3", "A"]]

    rows_until_it_leaves, status = trace(b">vv\n\n1,0\n")
    assert rows_until_it_leaves == [rows[0], ["1", "1", "0", "1", "-", "-"]]
    assert status == 1

    rows, status = trace(SUSHI, "--part=2")
    assert rows == []
    assert status == 2


@posix_only
def test_a_full_disk_leaves_no_file_to_block_the_next_run(tmp_path):
    script = f"ulimit -f 15; trap '' XFSZ; exec {PUZZLEDROP} generate pet_snake ."
    run = subprocess.run(["sh", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 2
    assert "too large" in run.stderr
    assert contents(tmp_path) == {}
