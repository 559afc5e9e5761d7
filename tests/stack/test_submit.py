import json
import os
import threading
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from puzzledrop.stack.access import connecting, deadline
from puzzledrop.stack.stored import buckets
from puzzledrop.stack.submit import uploading
from solver import solve
from solver.files import limits
from solver.judging import archive_uploads
from solver.judging.single_puzzle import not_reached
from solver.results import Report, Source
from tests.support.puzzles.generators import snake, zip_of
from tests.support.samples import CYCLE, SUSHI, snake_that_eats, write
from tests.support.stack.driver import eventually
from tests.support.stack.intercepting import intercept


@pytest.mark.slow
def test_one_wrong_answer_among_2000_is_named(puzzledrop, tmp_path):
    snakes = [snake(seed) for seed in range(4)]
    answers = [solve(data).answer.encode() for data in snakes]
    files = {}
    for number in range(2000):
        files |= {f"{number}.in": snakes[number % 4], f"{number}.ans": answers[number % 4]}
    write(tmp_path, {"all.zip": zip_of(files | {"1234.ans": b"0"})})

    run = puzzledrop("submit", "all.zip")
    lines = run.stdout.splitlines()
    assert lines[1].split()[:2] == ["wrong", "all.zip/1234.in"]
    assert lines[-1] == "2000 puzzles: 2000 solved, 1999 correct, 1 wrong"
    assert (run.stderr, run.exit_code) == ("Failed: all.zip/1234.in\n", 1)


@pytest.mark.parametrize(("limit", "value"), [("MAX_ENTRIES", 8), ("MAX_PACKED_BYTES", 5500)])
def test_a_folder_goes_as_archives_that_fit(live, puzzledrop, tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    for count in range(1, 13):
        write(tmp_path, {f"{count}.in": snake_that_eats(count), f"{count}.ans": b"%d" % count})

    run = puzzledrop("submit", "--endpoint-url", live.url, ".")
    assert run.stdout.endswith("12 puzzles: 12 solved, 12 correct\n")
    assert len(live.result_keys()) == 4


def test_a_folder_is_spread_over_zips_and_a_lost_one_costs_only_its_own_files(
    paused, puzzledrop, tmp_path, monkeypatch
):
    def solve_all_but_the_first(send, parameters):
        reply = send(parameters)
        if parameters["Key"].endswith(("part-2.zip", "part-3.zip")):
            paused.notify(parameters["Key"])
        return reply

    write(tmp_path, {f"{number:03}.in": SUSHI for number in range(401)})
    intercept(monkeypatch, "PutObject", solve_all_but_the_first)
    monkeypatch.setattr(deadline, "_LAST_LOOK_SECONDS", 60)
    run = puzzledrop("submit", "--endpoint-url", paused.url, "--timeout=0.2", "--json", ".")
    assert len(run.stdout.splitlines()) == 201
    assert run.stderr.startswith("No result for 200 puzzles, 000.in to 199.in")


def test_files_that_the_function_had_no_time_for_are_sent_again(
    live, puzzledrop, tmp_path, monkeypatch
):
    def reach_only_four(cases, judge):
        late = [Report((not_reached(case.puzzle, Source("")),)) for case in cases[4:]]
        return [*map(judge, cases[:4]), *late]

    monkeypatch.setattr(archive_uploads, "_judge_all", reach_only_four)
    for count in range(1, 10):
        write(tmp_path, {f"{count}.in": snake_that_eats(count), f"{count}.ans": b"%d" % count})
    run = puzzledrop("submit", "--endpoint-url", live.url, ".")
    assert run.stdout.endswith("9 puzzles: 9 solved, 9 correct\n")
    assert len(live.result_keys()) == 1 + 3


def test_a_changed_file_never_gets_its_older_result(live, puzzledrop, tmp_path):
    for data, answer in ((SUSHI, "sushi\n"), (CYCLE, "cykel\n")):
        write(tmp_path, {"a.in": data})
        assert puzzledrop("submit", "--endpoint-url", live.url, "a.in").stdout == answer


def test_another_versions_result_is_not_taken_for_its_own(paused, puzzledrop, monkeypatch):
    def then_overwrite(send, parameters):
        is_submitted = parameters["Body"] == SUSHI
        reply = send(parameters)
        if is_submitted:
            paused.solve(parameters["Key"], CYCLE)
        return reply

    intercept(monkeypatch, "PutObject", then_overwrite)
    run = puzzledrop("submit", "--endpoint-url", paused.url, "--timeout=0", "-", input=SUSHI)
    assert (run.stdout, run.exit_code, len(paused.result_keys())) == ("", 2, 1)


def test_with_a_dead_worker_it_stops_waiting_and_lists_what_is_missing(
    paused, puzzledrop, tmp_path
):
    write(tmp_path, {"a.in": SUSHI, "folder/b.in": SUSHI, "folder/c.in": SUSHI})
    options = ("--endpoint-url", paused.url, "--timeout=0.1")
    alone = puzzledrop("submit", *options, "a.in")
    together = puzzledrop("submit", *options, "folder")
    assert alone.stderr.startswith("No result for a.in: none after 0.1 s.")
    assert together.stderr.startswith("No result for 2 puzzles, folder/b.in to folder/c.in:")
    assert alone.exit_code == 2
    assert together.exit_code == 2

    paused.drain()
    promised = alone.stderr.strip().rpartition("s3://results/")[2]
    assert buckets.result(paused.stack, promised).answer == "sushi"


def test_the_embedded_stack_ignores_the_users_aws_settings(puzzledrop, monkeypatch):
    nowhere = "http://127.0.0.1:9"
    for name in ("AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL_SQS", "http_proxy"):
        monkeypatch.setenv(name, nowhere)
    monkeypatch.setenv("AWS_PROFILE", "production")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "eu-north-1")

    run = puzzledrop("submit", "--json", "--timeout=20", "-", input=SUSHI)
    assert json.loads(run.stdout)["source"]["bucket"] == "puzzles"
    assert os.environ["AWS_PROFILE"] == "production"


def deployed(monkeypatch, minutes_ago):
    def served_at(*arguments, real=connecting.served_at):
        when = datetime.now(UTC) - timedelta(minutes=minutes_ago)
        return replace(real(*arguments), deployed_at=when)

    monkeypatch.setattr(connecting, "served_at", served_at)


@pytest.mark.parametrize("minutes_ago", [20, None])
def test_on_any_but_a_new_stack_nothing_is_sent_twice(paused, puzzledrop, monkeypatch, minutes_ago):
    if minutes_ago:
        deployed(monkeypatch, minutes_ago)
    monkeypatch.setattr(uploading, "FIRST_RESEND_SECONDS", 0)
    puzzledrop("submit", "--endpoint-url", paused.url, "--timeout=0.3", "-", input=SUSHI)
    assert len(paused.s3.list_object_versions(Bucket="puzzles")["Versions"]) == 1


def test_an_upload_whose_event_a_new_stack_dropped_is_sent_again(live, puzzledrop, monkeypatch):
    deployed(monkeypatch, minutes_ago=1)

    def start_late():
        eventually(lambda: list(buckets.keys(live.stack, "puzzles", "")))
        live.s3.put_bucket_notification_configuration(
            Bucket="puzzles", NotificationConfiguration={"QueueConfigurations": notifications}
        )

    settings = live.s3.get_bucket_notification_configuration(Bucket="puzzles")
    notifications = settings["QueueConfigurations"]
    live.mute()
    monkeypatch.setattr(uploading, "FIRST_RESEND_SECONDS", 0.1)
    threading.Thread(target=start_late, daemon=True).start()
    run = puzzledrop("submit", "--endpoint-url", live.url, "--timeout=60", "-", input=SUSHI)
    assert (run.stdout, "5 minutes late" in run.stderr) == ("sushi\n", True)
