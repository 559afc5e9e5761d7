import json

import click
import pytest

from puzzledrop.stack.access import threads
from tests.support.puzzles.generators import zip_of
from tests.support.samples import CYCLE, SNAKE, SUSHI, TYPO, write
from tests.support.stack.intercepting import record_keys
from tests.support.tables import answers_in


@pytest.fixture
def report(paused, puzzledrop):
    return lambda *options: puzzledrop("report", "--endpoint-url", paused.url, *options)


def test_report_on_a_synced_folder_prints_what_solve_does(paused, report, puzzledrop, tmp_path):
    files = {"a.in": SUSHI, "a.ans": b"sushi", "b/b.txt": SNAKE, "b/b.ans": b"7 7 19", "c.in": TYPO}
    files |= {"d.ans": b"7", "README.md": b"Hello"}
    write(tmp_path / "week", files)
    for name, data in files.items():
        paused.upload(f"week/{name}", data)
    paused.upload("other/e.in", CYCLE)
    paused.drain()

    stored = report("--prefix=week/")
    local = puzzledrop("solve", "week")
    assert stored.stdout == local.stdout
    assert stored.stderr == local.stderr
    assert stored.exit_code == 1
    totals = "3 puzzles: 2 solved, 1 rejected, 1 correct, 1 wrong, 1 unchecked, 1 skipped"
    assert totals in stored.stdout


def test_report_flattens_archives_and_lists_uploads_with_no_result(paused, report, tmp_path):
    paused.solve("z.zip", zip_of({"a.in": SUSHI, "b.in": CYCLE}))
    paused.upload("late.in", SUSHI)
    run = report("--json", "--csv=out.csv", "--html=out.html")
    assert [json.loads(line)["answer"] for line in run.stdout.splitlines()] == ["sushi", "cykel"]
    assert run.stderr.startswith("No result for late.in")
    assert run.exit_code == 2
    assert "b.in" in (tmp_path / "out.csv").read_text("utf-8")
    assert "so it has no replays" in (tmp_path / "out.html").read_text("utf-8")


@pytest.mark.parametrize("key", ["a.in", "a.zip", "archive.bin"])
def test_report_takes_no_result_of_an_older_upload(paused, report, key):
    paused.solve(key, SUSHI if key == "a.in" else zip_of({"a.in": SUSHI}))
    paused.upload(key, CYCLE)
    run = report()
    assert run.stdout == ""
    assert run.exit_code == 2
    assert run.stderr.startswith(f"No result for {key}: its result is of an older upload")


def test_report_lists_an_archive_that_is_still_waiting(paused, report):
    paused.upload("late.tar.gz", b"")
    run = report()
    assert run.stderr.startswith("No result for late.tar.gz: none yet")
    assert run.exit_code == 2


def test_report_takes_a_document_only_from_its_own_key(paused, report):
    paused.solve("x.in", SUSHI)
    for copy in ("x.in.json.bak", "y.in.json"):
        paused.s3.copy_object(Bucket="results", Key=copy, CopySource="results/x.in.json")
    paused.s3.put_object(Bucket="results", Key="z.json", Body=b'{"schema_version":1,"source":"x"}')
    paused.solve("x.in", CYCLE)
    run = report()
    assert answers_in(run.stdout) == ["cykel"]
    assert run.exit_code == 0
    listed = [line.partition(": skipped")[0] for line in run.stderr.splitlines()]
    assert sorted(listed) == ["x.in.json.bak", "y.in.json", "z.json"]


def test_report_pairs_loose_answers_in_any_layout(paused, report):
    for key, data in {"input/input1.txt": SUSHI, "output/output1.txt": b"cykel"}.items():
        paused.solve(key, data)
    run = report()
    assert answers_in(run.stdout) == ["sushi"]
    assert run.exit_code == 1
    assert run.stdout.splitlines()[1].endswith("  cykel")


@pytest.mark.slow
def test_report_as_json_prints_each_document_before_it_has_read_them_all(
    paused, report, monkeypatch
):
    monkeypatch.setattr(threads, "READ_AHEAD", 8)
    for number in range(70):
        paused.upload(f"{number}.in", SUSHI)
    paused.drain()
    reads = record_keys(monkeypatch, "GetObject")
    reads_when_printed = []
    monkeypatch.setattr(click, "echo", lambda *_, **__: reads_when_printed.append(len(reads)))
    report("--json")
    assert max(count - line for line, count in enumerate(reads_when_printed)) <= threads.READ_AHEAD
