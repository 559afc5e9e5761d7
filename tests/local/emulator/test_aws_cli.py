"""The real AWS CLI against the local bucket."""

import json
import os
import shutil
import subprocess
import zipfile

import pytest

from tests.support.samples import CYCLE, SUSHI
from tests.support.stack.driver import eventually


def contents(folder):
    files = filter(lambda path: path.is_file(), folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.mark.slow
def test_sync_mv_and_rm_end_with_the_right_results(live, puzzledrop, tmp_path):
    def aws(*words):
        command = [shutil.which("aws"), "--endpoint-url", live.url, "s3", *words]
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    def answers(prefix):
        report = puzzledrop("report", "--json", "--prefix", prefix, "--endpoint-url", live.url)
        return sorted(str(json.loads(line).get("answer")) for line in report.stdout.splitlines())

    folder = tmp_path / "up"
    (folder / "c++ & co").mkdir(parents=True)
    for name in ("a.in", "a-b.in", "c++ & co/\u00e5.in"):
        (folder / name).write_bytes(SUSHI)
    with zipfile.ZipFile(folder / "large.zip", "w") as archive:
        archive.writestr("map.in", CYCLE)
        archive.writestr(".padding", os.urandom(9 << 20))
    # S3's times are whole seconds, so a file from the second of its upload would look newer.
    for file in folder.rglob("*"):
        os.utime(file, (1e9, 1e9))
    expected = ["cykel", "sushi", "sushi", "sushi"]

    aws("sync", "up", "s3://puzzles/first/")
    assert "-" in live.s3.head_object(Bucket="puzzles", Key="first/large.zip")["ETag"]
    eventually(lambda: answers("first/") == expected)
    assert aws("sync", "--page-size", "2", "up", "s3://puzzles/first/") == ""

    aws("mv", "--recursive", "--page-size", "2", "s3://puzzles/first/", "s3://puzzles/second/")
    eventually(lambda: answers("second/") == expected)
    assert aws("ls", "s3://puzzles/").split() == ["PRE", "second/"]
    aws("sync", "s3://puzzles/second/", "down")
    assert contents(tmp_path / "down") == contents(folder)

    aws("rm", "--recursive", "--page-size", "2", "s3://puzzles/")
    assert aws("ls", "s3://puzzles/") == ""
