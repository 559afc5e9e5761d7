"""The sweep's rules, over many rounds of an hour each."""

import json
import random
from collections import Counter
from dataclasses import replace

import pytest
from botocore.exceptions import ClientError

from handlers.sweep import memory, rounds, selection, spot_checks
from puzzledrop.stack.access.local_stack import served_at
from puzzledrop.stack.stored import buckets
from puzzledrop.store import Freshness, result_key
from tests.handlers.sweep.model import BEGAN, DAY, HOUR, MINUTE, Aws, Stored, Version

LONG = "k" * 1019
IN_PARTS = '"0-2"'


class Hourly(Aws):
    def run(self, count=1, every=HOUR, skew=0):
        """Runs rounds that raise no alarm, and gives the keys that they queued."""
        queued = []
        for _ in range(count):
            self.now += every
            assert self.sweep(skew) is None
            queued += self.queued
        return sorted(queued)

    def run_to_an_alarm(self, most_rounds, before_each=lambda: None):
        for _ in range(most_rounds):
            before_each()
            self.now += HOUR
            if error := self.sweep():
                return str(error)
        return "no alarm"

    def answered(self, *keys):
        for key in keys:
            self.upload(key)
            self.answer(key)

    @property
    def state(self):
        return json.loads(self.record)


@pytest.fixture
def aws():
    return Hourly()


@pytest.fixture
def without_spot_checks(monkeypatch):
    monkeypatch.setattr(spot_checks, "SPOT_CHECKS", 0)


@pytest.fixture
def with_room_for_two(monkeypatch):
    monkeypatch.setattr(memory, "MOST_REMEMBERED", 2)


@pytest.fixture
def with_rounds_of_ten(aws, monkeypatch):
    aws.page_size = 5
    monkeypatch.setattr(rounds, "MOST_UPLOADS", 10)


@pytest.mark.parametrize("result_is_later_by", [-5, 0, 200])
def test_a_lost_overwrite_is_found_whenever_the_old_result_was_written(
    aws, without_spot_checks, result_is_later_by
):
    old = aws.upload("a", aws.now - 9)
    aws.upload("a")
    aws.answer("a", aws.now + result_is_later_by, old)
    assert aws.run() == ["a"]
    assert aws.state["last_round"]["stale"] == 1


def test_more_lost_overwrites_than_it_may_look_at_are_found(aws, without_spot_checks, monkeypatch):
    monkeypatch.setattr(selection, "MOST_LOOKS", 1)
    aws.answered(*"abc")
    for key in "abc":
        aws.upload(key, aws.now + 5)
    assert aws.run() == list("abc")
    assert aws.requests.count("HEAD") == 1


def test_a_lost_overwrite_with_the_same_bytes_is_found_on_an_unversioned_bucket(aws):
    aws.versions["a"] = [Version("null", aws.now)]
    aws.answer("a")
    aws.results["a.json"].metadata["source-etag"] = "0"
    assert aws.run() == []
    aws.versions["a"] = [Version("null", aws.now)]
    assert aws.run() == ["a"]


def test_a_new_upload_that_was_answered_costs_no_request_of_its_own(aws, without_spot_checks):
    aws.answered("a", "b")
    assert aws.run() == []
    assert aws.requests == ["LIST", "LIST", "PUT"]


def test_an_upload_whose_event_may_be_on_its_way_waits_for_the_next_round(aws):
    aws.upload("a", aws.now + HOUR - 5)
    assert aws.run() == []
    assert aws.run() == ["a"]


@pytest.mark.parametrize(("began_before", "skew"), [(45, 0), (0, 60), (20 * MINUTE, 120)])
def test_an_upload_that_is_dated_before_the_last_round_is_found(aws, began_before, skew):
    aws.run(skew=skew)
    aws.upload("a", aws.now - began_before)
    assert aws.run() == ["a"]


def test_older_files_and_other_solver_versions_are_left_to_backfill(aws):
    aws.upload("older than the stack", BEGAN - 1)
    aws.upload("older, in parts", BEGAN - 1, etag=IN_PARTS)
    aws.upload("older, with a clash", BEGAN - 1)
    aws.results["older, with a clash.json"] = Stored(BEGAN, {})
    aws.answered("other solver", "other solver")
    assert aws.run(5) == []


def test_the_first_round_of_an_old_stack_looks_back_for_a_week(aws):
    aws.now += 100 * DAY
    aws.upload("expired long ago", aws.now - 8 * DAY)
    aws.upload("lost", aws.now - 6 * DAY)
    assert aws.run(3) == ["lost"]


@pytest.mark.parametrize("every", [MINUTE, HOUR])
def test_nothing_is_queued_more_than_twice_however_long_it_stays_unanswered(aws, every):
    aws.answered("stale")
    for key in ("small", "stale", "clash"):
        aws.upload(key)
    aws.upload("in parts", etag=IN_PARTS)
    aws.results["clash.json"] = Stored(aws.now - DAY, {})
    tries = Counter(aws.run(200, every))
    assert tries.keys() == {"small", "stale", "clash", "in parts"}
    assert max(tries.values()) == 2


def test_more_than_it_can_remember_raises_an_alarm_until_they_are_answered(aws, with_room_for_two):
    for key in "abcde":
        aws.upload(key, etag=IN_PARTS)
    assert aws.run() == list("abcde")
    assert "keep track of" in aws.run_to_an_alarm(3)
    assert "Run `puzzledrop backfill`" in aws.status().sentence
    for key in "abcde":
        aws.answer(key)
    assert aws.run(3) == []


def test_what_has_healed_is_forgotten(aws):
    keys = [f"{number:04}" for number in range(2000)]
    aws.answered("rolled back", "rolled back")
    for key in keys:
        aws.upload(key, etag=IN_PARTS)
    assert aws.run() == keys
    for key in keys:
        aws.answer(key)
    aws.run()
    assert aws.state["queued"] == {}

    del aws.versions["rolled back"][0]
    assert "rolled back" in aws.run(3)


def test_a_burst_that_waits_in_the_queue_does_not_hide_a_slow_upload(aws, with_room_for_two):
    for key in "abcde":
        aws.upload(key)
    aws.run()
    aws.upload("slow", aws.now - 50 * MINUTE, etag=IN_PARTS)
    assert aws.run() == ["slow"]


def test_a_result_that_cannot_be_looked_at_stops_no_round(aws, monkeypatch):
    def deny(**_):
        raise ClientError({"Error": {"Code": "403"}}, "HeadObject")

    aws.answered("a", "a")
    aws.upload("b")
    monkeypatch.setattr(aws, "head_object", deny)
    assert aws.run() == ["a", "b"]


def test_a_result_that_its_owner_removes_stays_removed(aws):
    aws.answered("a")
    aws.run()
    aws.results.clear()
    assert aws.run(5) == []


def test_a_multipart_upload_that_began_before_the_last_round_is_found(aws):
    aws.run(3)
    aws.upload("slow", aws.now - 2 * HOUR, etag=IN_PARTS)
    assert aws.run() == ["slow"]


def test_a_lost_rollback_to_a_version_that_it_once_queued_is_found(aws):
    aws.answered("a")
    aws.upload("a")
    assert aws.run(2) == ["a", "a"]
    aws.answer("a")
    aws.answered("a")
    del aws.versions["a"][0]
    assert aws.run() == ["a"]


def test_a_lost_rollback_to_a_version_that_is_older_than_the_stack_is_found(aws):
    aws.upload("a", BEGAN - DAY)
    aws.answered("a")
    aws.run()
    del aws.versions["a"][0]
    assert aws.run() == ["a"]


def test_a_lost_undelete_of_an_upload_that_never_had_a_result_is_found(aws):
    aws.upload("a")
    aws.upload("a", is_delete_marker=True)
    assert aws.run(5) == []
    del aws.versions["a"][0]
    assert aws.run(5) == ["a", "a"]


def test_old_deletions_make_room_for_a_new_one(aws, with_room_for_two):
    for key in "cbda":
        aws.upload(key, aws.now + 1)
        aws.upload(key, aws.now + 2, is_delete_marker=True)
        aws.run(2)
    assert len(aws.state["queued"]) == 2

    for key in "ad":
        del aws.versions[key][0]
    assert aws.run() == ["a", "d"]


@pytest.mark.parametrize("began_before", [3 * HOUR, 30 * DAY])
def test_a_lost_overwrite_is_found_however_early_it_is_dated(aws, began_before):
    aws.answered("a")
    aws.run(5)
    aws.upload("a", aws.now - began_before)
    assert aws.run() == ["a"]


@pytest.mark.parametrize("key", ["0", "17", "39"])
def test_each_result_has_its_spot_check_while_the_bucket_grows(aws, monkeypatch, key):
    monkeypatch.setattr(spot_checks, "SPOT_CHECKS", 4)
    aws.answered(*map(str, range(40)), key)
    aws.run(2)
    del aws.versions[key][0]
    queued = []
    for number in range(13):
        aws.answered(f"new {number}")
        queued += aws.run()
    assert key in queued


def test_a_large_bucket_is_covered_over_several_rounds(aws, with_rounds_of_ten):
    keys = [f"{number:02}" for number in range(35)]
    for key in keys:
        aws.upload(key)
    assert aws.run() == keys[:10]

    aws.upload("00 behind the cursor")
    assert aws.run(3) == keys[10:]
    assert aws.run(4) == ["00 behind the cursor"]


def test_a_bucket_that_outgrows_the_sweep_raises_an_alarm_until_a_pass_ends(
    aws, with_rounds_of_ten
):
    def grow():
        aws.now += 1
        aws.answered(*(f"{aws.now} {number:02}" for number in range(11)))

    aws.upload("z, beyond the growth")
    assert "fallen behind" in aws.run_to_an_alarm(5, grow)
    assert aws.status().state == "attention"

    queued = []
    while aws.sweep():
        aws.now += HOUR
        queued += aws.queued
    assert queued + aws.queued == ["z, beyond the growth"]
    assert aws.status().state == "ok"


def test_a_rounds_requests_are_bounded_whatever_else_the_buckets_hold(aws, monkeypatch):
    aws.page_size = 3
    monkeypatch.setattr(rounds, "MOST_LISTINGS", 6)
    keys = [f"{number:02}" for number in range(12)]
    for key in keys:
        aws.upload(key)
        aws.results |= {f"{key}/the owner's {n}": Stored(1, {}) for n in range(9)}
        for number in range(9):
            aws.upload(f"{key}/deleted {number}", is_delete_marker=True)
    queued = []
    for _ in range(30):
        queued += aws.run()
        assert aws.requests.count("LIST") <= 6
    assert queued == keys


def test_it_goes_on_past_empty_pages(aws):
    aws.page_size = 2
    aws.versions |= {f"0{number}": [] for number in range(7)}
    aws.results |= {f"a.jso{number}": None for number in range(7)}
    aws.answered("a")
    aws.upload("b")
    assert aws.run() == ["b"]


def test_more_empty_pages_than_a_round_may_list_raise_an_alarm(aws, monkeypatch):
    aws.page_size = 1
    monkeypatch.setattr(rounds, "MOST_LISTINGS", 5)
    aws.results |= {f"a.jso{number}": None for number in range(7)}
    aws.upload("a")
    assert "fallen behind" in aws.run_to_an_alarm(1)


def test_another_stack_on_kept_buckets_starts_afresh(aws):
    aws.run()
    aws.upload("between the stacks", aws.now + 5)
    aws.began = aws.now + 10
    assert aws.run(2) == []


@pytest.mark.parametrize(
    "record",
    [
        b"",
        b'{"owner": "que',
        b"\xff",
        b"[]",
        b"null",
        b"{}",
        b'{"owner": "q", "since": NaN}',
        b'{"owner": "q", "since": 1, "cursor": 7}',
        b'{"owner": "q", "since": 1, "queued": []}',
    ],
)
def test_a_damaged_record_is_begun_afresh_and_reported(aws, record):
    aws.upload("lost")
    aws.record = record
    assert "is damaged" in aws.status().sentence
    assert "was damaged" in aws.run_to_an_alarm(1)
    assert aws.queued == ["lost"]
    assert "was damaged" in aws.status().sentence
    assert aws.run() == []


def test_a_field_from_a_later_release_is_passed_over(aws):
    aws.upload("lost")
    aws.run()
    later = aws.state | {"new": 1, "last_round": aws.state["last_round"] | {"new": 1}}
    aws.record = json.dumps(later).encode()
    assert aws.status().state == "ok"
    assert aws.run() == []


def test_a_clock_that_was_once_far_ahead_hides_nothing(aws):
    aws.run(skew=100 * DAY)
    aws.run()
    aws.upload("lost")
    assert aws.run() == ["lost"]


def random_buckets(rng):
    """Gives buckets with awkward names and with times that are often equal."""
    aws = Hourly(page_size=rng.choice([1, 2, 3, 7, 1000]))
    pieces = ["a", "a", "-b", ".json", ".jso", ".", "/", " ", "é", "\uffff", "😀", "~"]
    for _ in range(rng.randint(0, 40)):
        key = "".join(rng.choices(pieces, k=rng.randint(1, 3)))
        key = rng.choice(["", "", "", LONG]) + key
        for _ in range(rng.randint(1, 3)):
            version = aws.upload(key, BEGAN + rng.choice([200, 200.9]))
            if rng.random() < 0.6:
                aws.answer(key, BEGAN + rng.choice([200.9, 201]), version)
        if rng.random() < 0.1:
            aws.upload(key, BEGAN + 201, is_delete_marker=True)
        if rng.random() < 0.3:
            other = rng.choice([key, f"{key}.json", f"{key}.jsom"])
            aws.results[other] = rng.choice([Stored(BEGAN, {}), None])
    return aws


def plain_comparison(aws):
    states = {}
    for key in sorted(filter(aws.current, aws.versions)):
        result = aws.results.get(result_key(key))
        if not result:
            states[key] = Freshness.MISSING
        elif not result.metadata:
            states[key] = Freshness.CLASH
        elif aws.is_unanswered(key):
            states[key] = Freshness.STALE
        else:
            states[key] = Freshness.OTHER_SOLVER
    return states


@pytest.mark.parametrize("seed", range(4))
def test_the_streaming_comparison_agrees_with_a_plain_one(monkeypatch, seed):
    rng = random.Random(seed)
    for _ in range(15):
        monkeypatch.setattr(rounds, "MOST_LISTINGS", rng.choice([8, 300]))
        aws = random_buckets(rng)
        expected = plain_comparison(aws)

        stack = replace(served_at("http://127.0.0.1"), client={"s3": aws}.get)
        found = [(each.upload.key, each.state) for each in buckets.compared(stack, "")]
        assert found == list(expected.items())

        queued = aws.run()
        while aws.state["cursor"]:
            queued += aws.run()
        assert sorted(queued) == [key for key in expected if aws.is_unanswered(key)]
