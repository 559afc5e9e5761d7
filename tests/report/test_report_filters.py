import csv
import json
from datetime import UTC, datetime, timedelta

import duckdb
import pytest
from moto.s3.models import s3_backends

from tests.support import manual
from tests.support.samples import CYCLE, SUSHI, TYPO
from tests.support.stack.intercepting import record_keys

FILES = {"right.in": SUSHI, "right.ans": b"sushi", "wrong.in": CYCLE, "wrong.ans": b"sushi"}
FILES |= {"typo.in": TYPO, "plain.in": SUSHI}


@pytest.fixture
def report(paused, puzzledrop):
    for key, data in FILES.items():
        paused.upload(key, data)
    paused.drain()
    return lambda *options: puzzledrop("report", "--endpoint-url", paused.url, *options)


def names_in(run):
    return " ".join(json.loads(line)["source"]["name"] for line in run.stdout.splitlines())


def age(*keys):
    for key in keys:
        backend = s3_backends["123456789012"]["aws"]
        backend.get_object("puzzles", key).last_modified -= timedelta(days=3)
        backend.get_object("results", f"{key}.json").last_modified -= timedelta(days=3)


def test_status_chooses_what_is_shown_and_hides_no_failure_from_the_exit_status(report):
    shown = {"solved": "plain.in right.in wrong.in", "rejected": "typo.in", "correct": "right.in"}
    runs = {status: report("--json", "--status", status) for status in shown}
    assert {status: names_in(run) for status, run in runs.items()} == shown
    assert {run.exit_code for run in runs.values()} == {1}
    assert report("--status=wrong").stdout.splitlines()[1].split()[:2] == ["wrong", "wrong.in"]


def test_since_reads_only_recent_results_and_a_new_answer_counts(report, monkeypatch):
    age("right.in", "right.ans", "typo.in", "wrong.in")
    read = record_keys(monkeypatch, "GetObject")
    assert names_in(report("--json", "--since=2h")) == "plain.in wrong.in"
    assert sorted(read) == ["plain.in.json", "wrong.ans", "wrong.ans.json", "wrong.in.json"]
    assert len(names_in(report("--json", "--since=2020-01-01")).split()) == 4


@pytest.mark.parametrize("when", ["yesterday", "2", "9" * 30 + "d", "2026-13-01"])
def test_a_time_that_is_none_is_refused(puzzledrop, when):
    run = puzzledrop("report", "--since", when)
    assert run.exit_code == 2
    assert "such as 2h" in run.stderr


def test_the_uploads_time_is_the_last_column_and_the_manuals_query_reads_it(report, tmp_path):
    age("plain.in")
    (tmp_path / "results.jsonl").write_text(report("--json", "--csv=out.csv").stdout)
    header, *rows = csv.reader((tmp_path / "out.csv").read_text("utf-8").splitlines())
    ages = {row[0]: (datetime.now(UTC) - datetime.fromisoformat(row[-1])).days for row in rows}
    assert header[-1] == "uploaded_at"
    assert ages["plain.in"] == 3
    assert ages["typo.in"] == 0
    counted = duckdb.sql(manual.block("programs", "SELECT")).fetchall()
    assert [row[2:] for row in counted] == [("sushi", 1), ("cykel", 1), ("sushi", 1)]
