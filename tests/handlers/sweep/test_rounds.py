"""The sweep's rules, over many rounds of an hour each."""

import json
import random
from dataclasses import replace
from types import SimpleNamespace

import pytest
from botocore.exceptions import ClientError

from handlers.sweep import rounds, selection
from handlers.time_left import TimeLeft
from puzzledrop.stack.access.local_stack import served_at
from puzzledrop.stack.stored import buckets
from puzzledrop.store import Freshness, ResultStore, SweepState, listings, result_key
from tests.handlers.sweep.listed_buckets import ListedBuckets

HOUR, DAY = 3600, 86400
BEGAN = 1000 * DAY
LONG = "k" * 1019


class Hourly:
    def __init__(self):
        self.aws = ListedBuckets(began=BEGAN)
        self.now = BEGAN + 100
        self.state = None

    def run(self, count=1):
        """Runs rounds, and gives the keys that they queued."""
        self.aws.queued.clear()
        self.aws.requests.clear()
        results = ResultStore(self.aws, "results")
        pipeline = rounds.Pipeline(results, "puzzles", "", self.aws, "queue")
        for _ in range(count):
            self.now += HOUR
            state = rounds.run_round(pipeline, self.state, self.now, TimeLeft.of(None))
            self.state = SweepState.of(
                SimpleNamespace(fields=json.loads(json.dumps(state.as_fields())))
            )
        return sorted(self.aws.queued)

    def answered(self, *keys):
        for key in keys:
            self.aws.upload(key, self.now)
            self.aws.answer(key, self.now)


@pytest.fixture
def sweep():
    return Hourly()


@pytest.fixture
def without_spot_checks(monkeypatch):
    monkeypatch.setattr(selection.Window, "_is_spot_checked", lambda *_: False)


@pytest.mark.parametrize("result_is_later_by", [-5, 0, 200])
def test_a_lost_overwrite_is_found_whenever_the_old_result_was_written(
    sweep, without_spot_checks, result_is_later_by
):
    old = sweep.aws.upload("a", sweep.now - 9)
    sweep.aws.upload("a", sweep.now)
    sweep.aws.answer("a", sweep.now + result_is_later_by, old)
    assert sweep.run() == ["a"]
    assert sweep.state.last_round.stale == 1


def test_a_new_upload_that_was_answered_costs_no_request_of_its_own(sweep):
    sweep.answered("a", "b")
    assert sweep.run() == []
    assert sweep.aws.requests == ["LIST", "LIST"]


def test_an_upload_whose_event_may_be_on_its_way_waits_for_the_next_round(sweep):
    sweep.aws.upload("a", sweep.now + HOUR - 5)
    assert sweep.run() == []
    assert sweep.run() == ["a"]


def test_older_files_and_other_solver_versions_are_left_to_backfill(sweep):
    sweep.aws.upload("older than the stack", BEGAN - 1)
    sweep.aws.upload("older, in parts", BEGAN - 1, etag='"0-2"')
    for _ in range(2):
        sweep.aws.upload("other solver", sweep.now)
    sweep.aws.answer("other solver", sweep.now, solver_version="0.0.1")
    assert sweep.run(5) == []


def test_the_first_round_of_an_old_stack_looks_back_for_a_week(sweep):
    sweep.now += 100 * DAY
    sweep.aws.upload("expired long ago", sweep.now - 8 * DAY)
    sweep.aws.upload("lost", sweep.now - 6 * DAY)
    assert sweep.run(3) == ["lost"]


def test_nothing_is_queued_twice_however_long_it_stays_unanswered(sweep):
    sweep.answered("stale dead letter")
    for key in ("dead letter", "stale dead letter", "clash"):
        sweep.aws.upload(key, sweep.now)
    sweep.aws.upload("in parts", sweep.now, etag='"0-2"')
    sweep.aws.results["clash.json"] = (sweep.now - DAY, {})
    assert sweep.run(400) == ["clash", "dead letter", "in parts", "stale dead letter"]


def test_nor_when_there_is_more_than_it_can_remember(sweep, monkeypatch):
    monkeypatch.setattr(selection, "MOST_REMEMBERED", 2)
    keys = list("abcde")
    for key in keys:
        sweep.aws.upload(key, sweep.now, etag='"0-2"')
    assert sweep.run(2) == keys
    assert sweep.state.last_round.put_off == 3
    assert sweep.run(400) == []


def test_a_burst_that_waits_in_the_queue_does_not_hide_a_slow_upload(sweep, monkeypatch):
    monkeypatch.setattr(selection, "MOST_REMEMBERED", 2)
    for key in "abcde":
        sweep.aws.upload(key, sweep.now)
    sweep.run()
    sweep.aws.upload("slow", sweep.now - 100, etag='"0-2"')
    assert sweep.run() == ["slow"]


def test_a_result_that_cannot_be_looked_at_stops_no_round(sweep, monkeypatch):
    def deny(**_):
        raise ClientError({"Error": {"Code": "403"}}, "HeadObject")

    sweep.answered("a", "a")
    sweep.aws.upload("b", sweep.now)
    monkeypatch.setattr(sweep.aws, "head_object", deny)
    assert sweep.run(5) == ["a", "b"]


def test_a_result_that_its_owner_removes_stays_removed(sweep):
    sweep.answered("a")
    sweep.run()
    sweep.aws.results.clear()
    assert sweep.run(5) == []


def test_a_multipart_upload_that_began_before_the_last_round_is_found(sweep):
    sweep.run(3)
    sweep.aws.upload("slow", sweep.now - 2 * HOUR, etag='"0-2"')
    assert sweep.run(3) == ["slow"]


@pytest.mark.parametrize(("keys", "most_rounds"), [(4, 1), (40, 10)])
def test_a_lost_rollback_is_found_by_the_spot_checks(sweep, monkeypatch, keys, most_rounds):
    monkeypatch.setattr(selection, "SPOT_CHECKS", 4)
    sweep.answered(*map(str, range(keys)), "0")
    sweep.run(2)
    del sweep.aws.versions["0"][0]
    assert sweep.run(most_rounds) == ["0"]
    assert sweep.aws.requests.count("HEAD") == keys


def test_a_large_bucket_is_covered_over_several_rounds(sweep, monkeypatch):
    monkeypatch.setattr(listings, "PAGE_SIZE", 5)
    monkeypatch.setattr(rounds, "MOST_UPLOADS", 10)
    keys = [f"{number:02}" for number in range(35)]
    for key in keys:
        sweep.aws.upload(key, sweep.now)
    assert sweep.run() == keys[:10]

    sweep.aws.upload("00 behind the cursor", sweep.now)
    sweep.aws.upload("99 ahead of it", sweep.now)
    assert sweep.run(3) == keys[10:]
    assert sweep.run(4) == ["00 behind the cursor", "99 ahead of it"]


def test_a_rounds_requests_are_bounded_whatever_else_the_buckets_hold(sweep, monkeypatch):
    monkeypatch.setattr(listings, "PAGE_SIZE", 3)
    monkeypatch.setattr(rounds, "MOST_LISTINGS", 6)
    keys = [f"{number:02}" for number in range(12)]
    for key in keys:
        sweep.aws.upload(key, sweep.now)
        sweep.aws.results |= {f"{key}/the owner's {n}": (0, {}) for n in range(9)}
        for number in range(9):
            sweep.aws.upload(f"{key}/deleted {number}", sweep.now, is_delete_marker=True)
    queued = []
    for _ in range(15):
        queued += sweep.run()
        assert sweep.aws.requests.count("LIST") <= 7
    assert queued == keys


def test_another_stack_on_kept_buckets_starts_afresh(sweep):
    sweep.run()
    sweep.aws.upload("between the stacks", sweep.now + 5)
    sweep.aws.began = sweep.now + 10
    assert sweep.run(2) == []


def random_buckets(rng):
    """Gives buckets with awkward names and with times that are often equal."""
    aws = ListedBuckets(began=BEGAN)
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
        if rng.random() < 0.2:
            aws.results[rng.choice([key, f"{key}.json", f"{key}.jsom"])] = (BEGAN, {})
    return aws


def plain_comparison(aws):
    states = {}
    for key, (current, *_) in sorted(aws.versions.items()):
        _, metadata = aws.results.get(result_key(key), (None, None))
        if current.is_delete_marker:
            continue
        if metadata is None:
            states[key] = Freshness.MISSING
        elif not metadata:
            states[key] = Freshness.CLASH
        elif metadata["source-version-id"] == current.id:
            states[key] = Freshness.CURRENT
        else:
            states[key] = Freshness.STALE
    return states


@pytest.mark.parametrize("seed", range(4))
def test_the_streaming_comparison_agrees_with_a_plain_one(monkeypatch, seed):
    rng = random.Random(seed)
    for _ in range(25):
        monkeypatch.setattr(listings, "PAGE_SIZE", rng.choice([1, 2, 3, 7, 1000]))
        monkeypatch.setattr(rounds, "MOST_LISTINGS", rng.choice([2, 5, 300]))
        sweep = Hourly()
        sweep.aws = aws = random_buckets(rng)
        expected = plain_comparison(aws)

        stack = replace(served_at("http://127.0.0.1"), client={"s3": aws}.get)
        found = [(each.upload.key, each.state) for each in buckets.compared(stack, "")]
        assert found == list(expected.items())

        queued = sweep.run()
        while sweep.state.cursor:
            queued += sweep.run()
        assert sorted(queued) == [key for key in expected if expected[key] is not Freshness.CURRENT]
