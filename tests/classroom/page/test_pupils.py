"""A pupil's tries, by the page's requests."""

import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

from puzzledrop.classroom.page import objects, pupils
from puzzledrop.stack.stored import buckets
from tests.support.page.classroom import Coach, answers_to, stored
from tests.support.page.visitor import Visitor


def test_a_wrong_try_brings_a_pause_and_no_reply_holds_the_answer(coach, wait):
    ann, _ = coach.enrol("Ann\nBob\n").values()
    one, two, three = answers_to(ann.download())
    reply = {
        "name": "w1",
        "expires": None,
        "pupil": "Ann",
        "puzzle": "pet_snake",
        "verdicts": ["correct", "", "wrong"],
        "pause": 30,
    }
    assert ann.check(f" {one} ", "", "999999").json() == reply
    assert ann.check("", two).status_code == 409
    assert coach.board()[0]["solved"] == [1]
    wait(29)
    assert ann.ask("link").json() == reply | {"pause": 1}
    assert ann.check("", two).json()["message"].endswith("Wait 1 s.")
    wait(1)
    assert ann.check("0", two).ok  # a part that is right stays so
    assert ann.verdicts() == ["correct", "correct", "wrong"]
    assert ann.check("", "", three).ok

    hers, his = coach.board("--show-answers")
    assert hers["solved"] == [1, 2, 3]
    assert hers["tries"] == 3
    assert his["solved"] == []
    assert his["tries"] == 0
    last = {"verdict": "correct", "tries": 2, "last_wrong": "999999", "answer": three}
    assert hers["parts"][2].items() >= last.items()
    assert "not started" in coach.run("board", "w1").stdout.splitlines()[2]


def test_a_try_stores_only_what_was_said_and_its_verdict(paused, coach, wait):
    (ann,) = coach.enrol("Ann").values()
    one, _, _ = answers_to(ann.download())
    before = stored(paused)
    ann.check(f"0{one}", "999999")
    paused.drain()

    (record,) = [body for place, body in stored(paused).items() if place not in before]
    only_try = {"at": pupils.time.time(), "said": [f"0{one}", "999999", ""], "right": [1]}
    assert json.loads(record) == {"tries": [only_try]}
    assert buckets.keys(paused.stack, "puzzles", "") == {}


def test_a_released_record_loses_its_right_answers_when_it_grows(paused, coach, wait):
    (ann,) = coach.enrol("Ann").values()
    one, two, three = answers_to(ann.download())
    ann.check("999999")
    (key,) = buckets.keys(paused.stack, paused.stack.link_bucket, "drops/.usage/")
    judged = {"at": 1, "said": ["999999"], "sent_at": 1, "answers": [one, two, three], "right": []}
    unjudged = {"at": 2, "said": [one], "sent_at": 2, "answers": [], "right": []}
    paused.s3.put_object(
        Bucket=paused.stack.link_bucket, Key=key, Body=json.dumps({"tries": [judged, unjudged]})
    )

    assert ann.check("", "999999").json()["verdicts"] == ["correct", "wrong", ""]
    history = json.loads(buckets.content(paused.stack, paused.stack.link_bucket, key))["tries"]
    assert [each["right"] for each in history] == [[], [1], []]
    assert all(each.keys() == {"at", "said", "right"} for each in history)


def test_of_tries_that_race_only_one_counts(coach, wait):
    (ann,) = coach.enrol("Ann").values()
    for count in (1, 2):
        guesses = [f"{count}0000{number}" for number in range(8)]
        with ThreadPoolExecutor(8) as pool:
            statuses = [reply.status_code for reply in pool.map(ann.check, guesses)]
        assert sorted(statuses) == [200] + [409] * 7
        assert ann.verdicts()[0] == "wrong"
        assert coach.board()[0]["tries"] == count
        wait(30)


def test_a_request_that_loses_the_race_for_the_last_try_learns_nothing(coach, wait, monkeypatch):
    (ann,) = coach.enrol("Ann").values()
    one, two, _ = answers_to(ann.download())
    write = objects.write

    def after_a_rival(*arguments):
        monkeypatch.setattr(objects, "write", write)
        assert ann.check(one).ok
        return write(*arguments)

    monkeypatch.setattr(pupils, "MOST_TRIES", 1)
    monkeypatch.setattr(objects, "write", after_a_rival)
    assert ann.check("", two).json() == {"message": "You have used all 1 tries."}
    assert ann.verdicts() == ["correct", "", ""]


def test_a_request_that_is_sent_again_costs_no_try(coach, wait):
    (ann,) = coach.enrol("Ann").values()
    one, _, _ = answers_to(ann.download())
    first = ann.check(one, "999999").json()
    assert ann.check(one, "999999").json() == first
    assert coach.board()[0]["tries"] == 1


def test_a_number_that_may_have_a_separator_is_asked_again_whether_it_is_right_or_not(coach):
    (ann,) = coach.enrol("Ann").values()
    _, _, three = answers_to(ann.download())
    for number in (int(three), int(three) + 1):
        typed = f"{number // 1000}.{number % 1000:03}"
        assert "separator" in ann.check("", "", typed).json()["message"]
    assert coach.board()[0]["tries"] == 0


def test_ten_maps_are_judged_together_and_a_slip_costs_no_try(coach, wait):
    (ann,) = coach.enrol("Ann", puzzle="treasure_map").values()
    maps = zipfile.ZipFile(io.BytesIO(ann.download("input")))
    cases = zipfile.ZipFile(io.BytesIO(ann.download("cases")))
    right = [answers_to(maps.read(name))[0] for name in maps.namelist()]
    assert len(right) == 10
    assert cases.read("starts-on-sushi.ans") == b"sushi\n"
    for slip, cause in ((right[1:], "you gave 9"), (["samurai"], "“samurai”"), ([], "Type an")):
        assert cause in ann.check(" ".join(slip)).json()["message"]
    other = "sushi" if right[-1] == "cykel" else "cykel"
    for said, verdict in (([*right[:-1], other], "wrong"), (right, "correct")):
        ann.check(",\n".join(said).upper())
        assert ann.verdicts() == [verdict]
        shown = " ".join(coach.run("board", "w1", "--show-answers").stdout.split())
        assert (f"case 10 said {other}" in shown) == (verdict == "wrong")
        assert "case 10" not in coach.run("board", "w1").stdout
        wait(30)


def test_a_link_opens_one_pupils_exercise_and_nothing_else(paused, coach):
    ann, bob = coach.enrol("Ann\nBob").values()
    ann.check("1")
    (key,) = buckets.keys(paused.stack, paused.stack.link_bucket, "drops/.usage/")
    hers = {
        "pupil": key.split("/")[-1],
        "id": key,
        "offset": 0,
        "files": [{"name": "a", "size": 1}],
    }
    assert bob.ask("input", **hers).json() == bob.ask("input").json() != ann.ask("input").json()
    assert bob.ask("link", **hers).json()["verdicts"] == ["", "", ""]
    for action in ("sign", "result", "drawing", "download"):
        assert ann.ask(action, **hers).status_code == 403
    assert ann.ask("link", link=ann.token.replace("pupil.", "")).status_code == 401
    assert Visitor(coach.run("invite", "w1").stdout).ask("input").status_code == 403
    late = coach.enrol("Cy", "--days=1e-9")["Cy"]
    assert {late.ask(action).status_code for action in ("link", "input", "check", "cases")} == {401}
    assert coach.run("report").stdout == ""


def test_each_pupil_gets_a_new_input(paused, puzzledrop):
    ann, bob = Coach(puzzledrop, paused.url).enrol("Ann\nBob").values()
    assert ann.download() != bob.download()
