import pytest

from puzzledrop.commands import operating
from puzzledrop.operate import forcing
from puzzledrop.stack.access.deployed_solver import DeployedSolver
from tests.support.puzzles.generators import zip_of
from tests.support.samples import SUSHI

FILES = {"week/a.in": SUSHI, "week/b.zip": zip_of({"c.in": SUSHI}), "other.in": SUSHI}


@pytest.fixture
def rewritten(paused):
    """Answers the files, and gives a function that lists those whose result is new since."""
    for key, data in FILES.items():
        paused.upload(key, data)
    paused.drain()
    before = {key: paused.result(key)["write_id"] for key in FILES}
    return lambda: [key for key in FILES if paused.result(key)["write_id"] != before[key]]


def test_it_waits_until_each_current_result_is_rewritten(paused, operate, rewritten, between_polls):
    between_polls(lambda: None, lambda: None, paused.drain)
    run = operate("backfill", "--force", "--prefix=week/")
    assert run.stdout == "Solving 2 of 2 uploads again.\nRewrote 2 results.\n"
    assert rewritten() == ["week/a.in", "week/b.zip"]
    assert run.exit_code == 0


def test_at_the_timeout_it_names_what_is_not_rewritten(operate, rewritten):
    run = operate("backfill", "--force", "--prefix=week/", "--timeout=0")
    assert "not yet rewritten: week/a.in, week/b.zip" in run.stderr
    assert run.exit_code == 2


def test_it_queues_again_what_a_restart_has_lost(paused, operate, rewritten, between_polls):
    def lose_the_queue():
        paused.stack.sqs.purge_queue(QueueUrl=paused.stack.queue_url)

    between_polls(lose_the_queue, paused.drain)
    assert operate("backfill", "--force", "--timeout=30").exit_code == 0
    assert rewritten() == list(FILES)


def test_it_does_not_wait_for_an_upload_that_is_deleted(paused, operate, rewritten, between_polls):
    between_polls(lambda: paused.s3.delete_object(Bucket="puzzles", Key="other.in"), paused.drain)
    assert operate("backfill", "--force", "--timeout=30").stdout.endswith("Rewrote 2 results.\n")


def test_a_prefix_with_no_upload_is_no_success(paused, operate):
    paused.solve("week-1/a.in", SUSHI)
    run = operate("backfill", "--force", "--prefix=weak-1/")
    assert "There is no upload below 'weak-1/'" in run.stderr
    assert run.exit_code == 2


def test_it_leaves_a_foreign_object_alone(paused, operate):
    paused.s3.put_object(Bucket="results", Key="a.json", Body=b"{}")
    paused.upload("a", SUSHI)
    run = operate("backfill", "--force", "--timeout=30")
    assert "is not this upload's result" in run.stderr
    assert run.exit_code == 2


@pytest.mark.parametrize(
    ("options", "typed", "queued"),
    [([], "n\n", 0), ([], "", 0), ([], "y\n", 3), (["--yes"], "", 3), (["--dry-run"], "y\n", 0)],
)
def test_it_asks_before_very_many(
    paused, puzzledrop, rewritten, monkeypatch, options, typed, queued
):
    monkeypatch.setattr(operating, "_MOST_UNASKED", 2)
    words = ["backfill", "--force", "--timeout=0", "--endpoint-url", paused.url, *options]
    puzzledrop(*words, input=typed)
    assert paused.waiting() == queued


def test_it_sends_nothing_to_a_function_that_is_too_old(paused, operate, rewritten, monkeypatch):
    monkeypatch.setattr(forcing, "ask_deployed_solver", lambda _: DeployedSolver("0.4.0", {}, []))
    assert "Deploy this release" in operate("backfill", "--force").stderr
    assert paused.waiting() == 0
