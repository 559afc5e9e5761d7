"""Every upload ends in a result, however long it and those around it take."""

import threading

import pytest

import solver
from handlers import clients, retries, telemetry
from solver.judging import single_puzzle
from tests.support.puzzles.generators import zip_of
from tests.support.puzzles.packages import UNRULY_MODULE, changed
from tests.support.samples import CYCLE, SUSHI
from tests.support.stack import queue_model
from tests.support.stack.driver import eventually

SECONDS_FOR_A_CYCLE = 5


def archive_of(seconds):
    return zip_of({f"{number:03}.in": CYCLE for number in range(seconds // SECONDS_FOR_A_CYCLE)})


def codes(document):
    return [member.get("error", {}).get("code") for member in document["members"]]


@pytest.fixture
def queue(monkeypatch):
    """Solving CYCLE takes SECONDS_FOR_A_CYCLE on its clock, and all else takes no time."""
    model = queue_model.QueueModel()
    cycle = solver.solve(CYCLE)

    def slowly(data, choice, solve=single_puzzle.solve_as):
        if data != CYCLE:
            return solve(data, choice)
        model.spend(SECONDS_FOR_A_CYCLE)
        return cycle

    monkeypatch.setenv("RESULTS_BUCKET", "results")
    monkeypatch.setattr(single_puzzle, "solve_as", slowly)
    monkeypatch.setattr(clients, "s3", lambda: model)
    monkeypatch.setattr(clients, "sqs", lambda: model)
    monkeypatch.setattr(telemetry, "log_start", lambda *_: None)
    monkeypatch.setattr(telemetry, "log", lambda *_: None)
    return model


@pytest.mark.parametrize(
    ("archives", "seconds", "copies"),
    [
        (100, 130, 10),
        pytest.param(100, 130, 2, marks=pytest.mark.slow),
        pytest.param(100, 280, 2, marks=pytest.mark.slow),
    ],
)
def test_archives_that_wait_for_one_another_are_all_solved(queue, archives, seconds, copies):
    archive = archive_of(seconds)
    for number in range(archives):
        queue.upload(f"{number}.zip", archive)
    queue.drain(copies)
    assert queue.dead_letters == []
    rejected = [document["summary"]["rejected"] for document in queue.results.values()]
    assert rejected == [0] * archives


@pytest.mark.parametrize("deliveries", [0, 3], ids=["it goes last", "it goes first"])
def test_an_archive_that_cannot_finish_says_what_was_not_reached(queue, deliveries):
    queue.upload("long.zip", archive_of(400), deliveries)
    for number in range(9):
        queue.upload(f"{number}.zip", archive_of(5))
    queue.drain(copies=2)
    assert queue.dead_letters == []
    assert codes(queue.results.pop("long.zip")) == [None] * 58 + ["time_limit"] * 22
    assert [codes(document) for document in queue.results.values()] == [[None]] * 9


def test_an_archive_that_only_started_late_is_not_cut_short(queue):
    queue.upload("short.zip", archive_of(20))
    queue.upload("long.zip", archive_of(280))
    queue.drain(copies=2)
    assert set(codes(queue.results["long.zip"])) == {None}


def test_the_most_delivered_archive_goes_first(queue):
    queue.upload("new.zip", archive_of(200))
    queue.upload("old.zip", archive_of(250), deliveries=8)
    queue.drain(copies=1)
    assert list(queue.results) == ["old.zip", "new.zip"]


def test_a_whole_batch_on_its_last_delivery_gets_results(queue):
    for number in range(10):
        queue.upload(f"{number}.zip", archive_of(200), deliveries=retries.LAST_DELIVERY - 1)
    queue.drain(copies=2)
    assert queue.dead_letters == []
    assert len(queue.results) == 10


@pytest.mark.parametrize(
    ("is_versioned", "second"),
    [(True, archive_of(5)), (True, archive_of(10)), (False, archive_of(10))],
    ids=["a duplicate event", "an overwrite", "an overwrite without versions"],
)
def test_an_archive_is_solved_once(paused, monkeypatch, is_versioned, second):
    solved = []

    def counting(data, choice, solve=single_puzzle.solve_as):
        solved.append(data)
        return solve(data, choice)

    if not is_versioned:
        off = {"Status": "Suspended"}
        paused.s3.put_bucket_versioning(Bucket="puzzles", VersioningConfiguration=off)
    paused.solve("a.zip", archive_of(5))
    is_new = len(second) > len(archive_of(5))
    if is_new:
        paused.upload("a.zip", second)
    monkeypatch.setattr(single_puzzle, "solve_as", counting)
    assert paused.notify("a.zip") == []
    assert solved == ([CYCLE, CYCLE] if is_new else [])


def test_a_map_is_answered_while_an_added_type_hangs_on_its_batch_mates(queue, packages, capfd):
    def map_comes_late(Bucket, Key, get=queue.get_object):
        if Key == "map":
            eventually(lambda: "hanging" in capfd.readouterr().err)
        return get(Bucket, Key)

    queue.get_object = map_comes_late
    packages.install("unruly", changed(UNRULY_MODULE, "time_limit=1000"))
    queue.upload("1.order", b"do hang")
    queue.upload("2.order", b"look hang")
    queue.upload("map", SUSHI)
    draining = threading.Thread(target=queue.drain, args=(1,))
    draining.start()
    try:
        eventually(lambda: "map" in queue.results, seconds=30)
        assert list(queue.results) == ["map"]
    finally:
        while draining.is_alive():
            queue.skip_to_the_deadline()
            draining.join(0.3)
    assert queue.results["1.order"]["error"]["code"] == "time_limit"
    assert queue.results["2.order"]["error"]["code"] == "time_limit"


def test_maps_in_an_archive_are_answered_however_many_members_hang(queue, packages, monkeypatch):
    def with_a_long_limit(data, choice, solve=single_puzzle.solve_as):
        try:
            return solve(data, choice)
        except solver.PuzzleError:
            queue.spend(145)
            raise

    packages.install("unruly", changed(UNRULY_MODULE, "time_limit=0.1"))
    monkeypatch.setattr(single_puzzle, "solve_as", with_a_long_limit)
    hanging = {f"{number}.in": b"do hang" for number in range(8)}
    queue.upload("a.zip", zip_of(hanging | {"map.in": SUSHI}))
    queue.drain(copies=1)
    assert codes(queue.results["a.zip"]) == ["time_limit"] * 8 + [None]
