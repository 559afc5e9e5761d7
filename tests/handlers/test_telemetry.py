import json
import os
import subprocess
import sys

from puzzledrop.store import Upload, message_for
from tests.support.puzzles.generators import zip_of
from tests.support.samples import ROOT, SUSHI
from tests.support.stack import events
from tests.support.stack.driver import INVOKE


def test_two_lines_an_upload_and_three_counts_and_never_the_content(paused):
    files = {
        "good\x1b[2J": b"a secret title\n" + SUSHI,
        "bad": b"1\n2\n>A\n7 secret\n>B\n",
        "zip": zip_of({"1.in": SUSHI, "2.in": SUSHI, "3.in": b""}),
    }
    for key, data in files.items():
        paused.upload(key, data)
    batch = events.sqs(*map(events.s3, [*files, "gone"]), events.s3("lost", bucket="no-bucket"))

    output = subprocess.check_output(
        [sys.executable, "-c", INVOKE],
        input=json.dumps(batch),
        env=os.environ | {"POWERTOOLS_METRICS_DISABLED": "false"},
        text=True,
        cwd=ROOT,
    )

    *lines, metrics = (json.loads(line) for line in output.splitlines() if "WARNING" not in line)
    starts, logs = lines[:5], lines[5:]
    assert {line["key"] for line in starts} == {*files, "gone", "lost"}
    assert max(map(len, map(json.dumps, lines))) < 400
    assert sorted((line["key"], line["outcome"], line.get("puzzle")) for line in logs) == [
        ("bad", "rejected", None),
        ("gone", "gone", None),
        ("good\x1b[2J", "solved", "treasure_map"),
        ("lost", "failed", None),
        ("zip", "archive", None),
    ]
    assert all(line["duration_ms"] > 0 for line in logs)
    assert "NoSuchBucket" in next(line["exception"] for line in logs if line["key"] == "lost")
    assert [metrics[name] for name in ("Solved", "Rejected", "Failed")] == [[3], [2], [1]]
    assert metrics["service"] == "puzzledrop"
    assert "secret" not in output
    assert "\x1b" not in output


def test_each_line_of_an_upload_has_the_request_and_the_version(paused):
    paused.s3.put_object(Bucket="results", Key="taken.json", Body=b"{}")
    versions = {key: paused.upload(key, SUSHI) for key in ("a", "taken")} | {"gone": "v0"}
    uploads = [Upload("puzzles", key, version_hint=version) for key, version in versions.items()]
    context = "types.SimpleNamespace(aws_request_id='r1', get_remaining_time_in_millis=lambda: 1e5)"
    output = subprocess.check_output(
        [sys.executable, "-c", "import types; " + INVOKE.replace("None", context)],
        input=json.dumps(events.sqs(*map(message_for, uploads))),
        env=os.environ | {"POWERTOOLS_METRICS_DISABLED": "false"},
        text=True,
        cwd=ROOT,
    )

    *lines, metrics = (json.loads(line) for line in output.splitlines() if "WARNING" not in line)
    assert len(lines) == 6
    for line in lines:
        assert line["request_id"] == "r1"
        assert line["version_id"] == versions[line["key"]]
    (clash,) = (line for line in lines if line.get("outcome") == "clash")
    assert clash["level"] == "ERROR"
    assert "Rename the upload" in clash["exception"]
    assert metrics["Clashes"] == [1]
