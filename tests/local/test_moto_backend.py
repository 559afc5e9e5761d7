"""Where the local stack is made to act as S3 does, by way of moto's private parts."""

import requests

from tests.support.samples import SUSHI


def test_removing_a_delete_marker_is_announced(paused):
    paused.upload("a", SUSHI)
    marker = paused.s3.delete_object(Bucket="puzzles", Key="a")["VersionId"]
    paused.drain()
    paused.s3.delete_object(Bucket="puzzles", Key="a", VersionId=marker)
    paused.drain()
    assert paused.result("a")["answer"] == "sushi"


def test_keys_with_control_characters_work_in_every_command(paused, puzzledrop):
    keys = ["a\nb.in", "c\x01d.in", "e\rf\t.in", "g\n", "h +%41.in"]
    for key in keys:
        paused.upload(key, SUSHI)
    paused.drain()
    assert paused.result_keys() == [f"{key}.json" for key in keys]
    assert requests.get(f"{paused.url}/puzzles", timeout=30).text.count("<Key>") == len(keys)
    assert puzzledrop("report", "--endpoint-url", paused.url).stdout.endswith("5 solved\n")
    assert puzzledrop("backfill", "--endpoint-url", paused.url).stdout.startswith("Queued 0 of 5")
