"""A stack mends what it can unasked, harms nothing, and says what it cannot mend."""

import pytest

from tests.deploy.account import Stack
from tests.support import manual
from tests.support.samples import CYCLE, SAMURAI, SUSHI
from tests.support.stack.driver import eventually

pytestmark = pytest.mark.deploy

THREE_ROUNDS = 200  # seconds. The first round may leave an upload alone, as it is so new


def test_the_sweep_answers_an_upload_and_an_overwrite_whose_events_were_lost(admin):
    admin.run(manual.block("parameters", "SweepSchedule=").replace("6 hours", "1 minute"))
    stack = Stack(admin)
    stack.upload("overwritten.in", SUSHI)
    stack.await_answer("overwritten.in", "sushi")

    notify = stack.s3.put_bucket_notification_configuration
    notify(Bucket=stack.puzzles, NotificationConfiguration={})
    stack.upload("new.in", CYCLE)
    stack.upload("overwritten.in", SAMURAI)
    assert not stack.messages("QueueUrl")
    assert not stack.result("new.in")

    eventually(lambda: stack.result("new.in").get("answer") == "cykel", THREE_ROUNDS, pause=1)
    eventually(lambda: stack.result("overwritten.in")["answer"] == "samuraj", THREE_ROUNDS, pause=1)
    eventually(lambda: ".puzzledrop/sweep" in stack.keys(stack.results))
    sweep = stack.checks(status=1)["sweep"]  # the notification is still off
    assert sweep["state"] == "ok"
    assert "The sweep last finished at" in sweep["sentence"]
    assert "It checked 2 uploads" in sweep["sentence"]

    admin.run("""sam deploy --parameter-overrides 'SweepSchedule=""'""")
    without = Stack(admin)
    assert [name for name in without.resources if "Sweep" in name] == []
    assert without.checks(status=1)["sweep"]["state"] == "notice"


def test_the_owners_object_at_a_results_key_survives_and_the_clash_is_named(admin):
    s3, invoice = admin.client("s3"), {"Bucket": "accounts", "Key": "invoice-7.json"}
    s3.create_bucket(Bucket="accounts")
    s3.put_object(**invoice, Body=b'{"total": 7}')
    admin.run("sam deploy --parameter-overrides ExistingResultsBucket=accounts")
    stack = Stack(admin)

    stack.upload("invoice-7", CYCLE)
    stack.upload("other.in", SUSHI)
    stack.await_answer("other.in", "sushi")
    eventually(lambda: not stack.messages("QueueUrl"))
    assert "invoice-7.json" in stack.findings(status=1)["clashes"]["sentence"]
    assert "invoice-7.json" in stack.operator.run("puzzledrop backfill --stack puzzledrop")
    eventually(lambda: not stack.messages("QueueUrl"))
    assert "invoice-7.json" in stack.operator.run("puzzledrop report --stack puzzledrop", status=2)

    assert s3.get_object(**invoice)["Body"].read() == b'{"total": 7}'
    assert not stack.messages("DeadLetterQueueUrl")


def test_a_bucket_is_removed_only_when_confirmed_and_status_then_misses_it(admin):
    admin.run("sam deploy")
    stack = Stack(admin)
    stack.upload("a.in", SUSHI)
    stack.upload("a.in", CYCLE)
    stack.upload("b\x9b2J.in", CYCLE)
    stack.await_answer("a.in", "cykel")
    stack.await_answer("b\x9b2J.in", "cykel")
    stack.s3.delete_object(Bucket=stack.puzzles, Key="b\x9b2J.in")

    for typed in ("", "y\n", f"{stack.results}\n"):
        shown = admin.run(f"infra/remove-bucket.sh {stack.puzzles}", typed, status=1)
        assert "Nothing was deleted." in shown
    assert f"Versions: 3\nBytes: {len(SUSHI) + 2 * len(CYCLE)}\nDelete markers: 1\n" in shown
    assert 'keys:\n  "a.in"\n  "b??2J.in"\n' in shown
    assert "The live stack puzzledrop uses this bucket" in shown
    assert len(stack.s3.list_object_versions(Bucket=stack.puzzles)["Versions"]) == 3

    admin.run(f"infra/remove-bucket.sh {stack.results}", typed=f"{stack.results}\n")
    finding = stack.findings(status=1)["buckets"]
    assert finding["state"] == "attention"
    assert stack.results in finding["sentence"]

    admin.run(f"infra/remove-bucket.sh --yes {stack.puzzles}")
    assert stack.puzzles not in admin.run("aws s3 ls")
