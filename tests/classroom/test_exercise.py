"""An exercise, by its commands and the page's requests."""

import csv
import io
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from puzzledrop.classroom.page import pupils
from puzzledrop.commands import board
from puzzledrop.stack import buckets
from tests.support.classroom import Coach, answers_to
from tests.support.visitor import Visitor


@pytest.fixture
def coach(paused, puzzledrop):
    return Coach(puzzledrop, paused.url)


@pytest.fixture
def wait(monkeypatch):
    """Moves the page's clock, which stands still otherwise."""
    now = [time.time()]
    monkeypatch.setattr(pupils, "time", SimpleNamespace(time=lambda: now[-1]))
    return lambda seconds: now.append(now[-1] + seconds)


def test_a_wrong_try_brings_a_pause_and_no_reply_holds_the_answer(paused, coach, wait):
    ann, _ = coach.enrol("Ann\nBob\n").values()
    one, two, three = answers_to(ann.download())
    assert ann.check(f" {one} ", "", "999999").json() == {}
    assert ann.verdicts() == ["waiting", "", "waiting"]
    assert ann.check("", two).status_code == 409
    paused.drain()
    assert coach.board()[0]["solved"] == [1]  # although Ann has not looked
    wait(29)
    assert ann.ask("link").json() == {
        "name": "w1",
        "expires": None,
        "puzzle": "pet_snake",
        "verdicts": ["correct", "", "wrong"],
        "pause": 1,
    }
    assert ann.check("", two).json()["message"].endswith("Wait 1 s.")
    wait(1)
    assert ann.check("0", two).ok  # a part that is right stays so
    paused.drain()
    assert ann.verdicts() == ["correct", "correct", "wrong"]
    assert ann.check("", "", three).ok

    hers, his = coach.board()
    assert hers["solved"] == [1, 2]
    assert hers["tries"] == 3
    assert his["solved"] == []
    assert his["tries"] == 0
    last = {"verdict": "waiting", "tries": 2, "last_wrong": "999999", "answer": three}
    assert hers["parts"][2].items() >= last.items()
    assert "not started" in coach.run("board", "w1").stdout.splitlines()[2]


def test_of_tries_that_race_only_one_counts(paused, coach, wait):
    (ann,) = coach.enrol("Ann").values()
    for count in (1, 2):
        with ThreadPoolExecutor(8) as pool:
            statuses = pool.map(lambda n: ann.check(str(n)).status_code, range(8))
            assert sorted(statuses) == [200] + [409] * 7
        paused.drain()
        assert ann.verdicts()[0] == "wrong"
        assert len(buckets.keys(paused.stack, "puzzles", "")) == count
        wait(30)


def test_a_try_whose_event_is_lost_is_sent_again(paused, coach, wait):
    (ann,) = coach.enrol("Ann").values()
    ann.check("1")
    paused.stack.sqs.receive_message(QueueUrl=paused.stack.queue_url)  # and never deliver it
    wait(31)
    assert ann.verdicts()[0] == "waiting"
    paused.drain()
    assert ann.verdicts()[0] == "wrong"


def test_ten_maps_are_judged_together_and_a_slip_costs_no_try(paused, coach, wait):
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
        paused.drain()
        assert ann.verdicts() == [verdict]
        shows_the_mistake = f"part 1: case 10 said {other}" in coach.run("board", "w1").stdout
        assert shows_the_mistake == (verdict == "wrong")
        wait(30)


def test_a_link_opens_one_pupils_exercise_and_nothing_else(paused, coach):
    ann, bob = coach.enrol("Ann\nBob").values()
    ann.check("1")
    paused.drain()
    (key,) = buckets.keys(paused.stack, "puzzles", "")
    hers = {
        "pupil": key.split("/")[-2],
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


def test_running_it_again_changes_no_input_or_progress(paused, coach):
    ann, bob = coach.enrol("Ann\nBob").values()
    data = ann.download()
    ann.check(*answers_to(data))
    paused.drain()
    again = coach.enrol("Cy\nANN\nBob", "--revoke=ann")
    assert again["ANN"].download() == data
    assert again["ANN"].verdicts() == ["correct"] * 3
    assert ann.ask("link").status_code == 401
    assert bob.download() == again["Bob"].download()
    assert [row["name"] for row in coach.board()] == ["Ann", "Bob", "Cy"]
    assert "until --revoke: Bob, Cy" in coach.exercise("Ann").stderr
    coach.exercise("Student\nAnn\nCy", "--revoke=Bob", "--csv=links.csv")
    assert [row["name"] for row in coach.board()] == ["Ann", "Cy"]
    assert not bob.ask("link").ok
    assert "no pupil named Bob" in coach.exercise("Ann", "--revoke=Bob").stderr
    assert "Refusing to replace" in coach.run("board", "w1", "--csv=links.csv").stderr
    assert "is a pet_snake" in coach.exercise("Di", puzzle="treasure_map").stderr


def test_names_stay_text_and_out_of_keys_and_deleting_leaves_nothing(paused, coach, caplog):
    names = ["<img src=x>Zed", "=Zed()", "Zed\x1b[2J", "علی\u200cرضا"]
    enrolled = list(coach.enrol("\n".join(names)).values())
    enrolled[0].check("1")
    paused.drain()
    run = coach.run("board", "w1", "--csv=b.csv", "--html=b.html", color=True)
    sheet = csv.DictReader(io.StringIO(Path("b.csv").read_text("utf-8-sig")))
    assert [row["name"] for row in sheet] == [names[0], "'=Zed()", "Zed\\x1b[2J", names[3]]
    assert "\x1b[2J" not in run.stdout
    assert "<img" not in Path("b.html").read_text("utf-8")
    assert "&lt;img src=x&gt;Zed" in Path("b.html").read_text("utf-8")

    def stored():
        versions = []
        for bucket in ("puzzles", "results", "links"):
            page = paused.s3.list_object_versions(Bucket=bucket)
            versions += page.get("Versions", []) + page.get("DeleteMarkers", [])
        return [version["Key"] for version in versions]

    assert "Zed" not in str(stored())
    assert "Zed" not in str([pupil.token for pupil in enrolled])
    assert "Zed" not in str([vars(record) for record in caplog.records])
    assert [coach.run("exercise", "w1", "--delete").exit_code for _ in range(2)] == [0, 2]
    paused.drain()
    assert stored() == []
    assert enrolled[0].ask("link").status_code == 401


def test_watching_reads_only_what_is_new(paused, coach, monkeypatch):
    ann, bob = coach.enrol("Ann\nBob").values()
    ann.check("1")
    paused.drain()
    reads = [0]  # in each round
    content = buckets.content

    def counted_content(*arguments):
        reads[-1] += 1
        return content(*arguments)

    def sleep(seconds):
        if len(reads) == 3:
            raise KeyboardInterrupt
        if len(reads) == 2:
            bob.check("1")
            paused.drain()
        reads.append(0)

    monkeypatch.setattr(board, "time", SimpleNamespace(sleep=sleep))
    monkeypatch.setattr(buckets, "content", counted_content)
    run = coach.run("board", "w1", "--watch")
    assert reads == [2, 0, 2]
    assert run.stdout.count("part 1: said 1") == 3
    assert run.exit_code == 0


@pytest.mark.parametrize(
    ("roster", "outcome"),
    [
        (" Ann  Lee \r\n\r\n李 雷\r\n".encode("utf-16"), ["Ann Lee", "李 雷"]),
        ('Name\n"Lee, ""Ann"""\nRoe, Bob', ['Lee, "Ann"', "Roe, Bob"]),
        ("\ufeffsep=;\nClass 7b;\nid;NAME \n1;Lee, Ann\n;\n2;A\u030asa\n", ["Lee, Ann", "Åsa"]),
        ("Åsa\nBob\n\na\u030asa \n", "Lines 1 and 4 both"),
        ("name,id\nAnn,1\n,2", "Line 3 of the roster has no name"),
        ("first,last\nAnn,Lee", "no `name`"),
        ("Ann\nÅsa".encode("cp1252"), "Line 2 of the roster is not in UTF-8"),
        ("name\n", "this has 0"),
    ],
)
def test_a_roster_is_read_as_it_was_saved_or_refused_with_the_cause(coach, roster, outcome):
    if isinstance(outcome, list):
        assert list(coach.enrol(roster)) == outcome
    else:
        assert outcome in coach.exercise(roster).stderr
