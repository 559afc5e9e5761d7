"""An exercise, by its commands and the page's requests."""

import base64
import csv
import io
import json
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from puzzledrop.classroom import exercises
from puzzledrop.classroom.page import pupils
from puzzledrop.commands import board
from puzzledrop.practice.generated import Generated
from puzzledrop.stack import buckets
from tests.support.browser import needs_chromium
from tests.support.serving import serve
from tests.support.visitor import Visitor


def answers_to(data):
    return Generated("", data).answer().decode().split()


class Pupil(Visitor):
    def download(self, what="input"):
        return base64.b64decode(self.ask(what).json()["base64"])

    def check(self, *parts):
        return self.ask("check", parts=parts)

    def verdicts(self):
        return self.ask("link").json()["verdicts"]


class Coach:
    def __init__(self, puzzledrop, url):
        self.run = lambda *arguments, **given: puzzledrop(
            *arguments, "--endpoint-url", url, **given
        )

    def exercise(self, roster, *options, puzzle="pet_snake"):
        return self.run("exercise", "w1", puzzle, "--roster=-", *options, input=roster)

    def enrol(self, *arguments, **settings):
        rows = csv.DictReader(io.StringIO(self.exercise(*arguments, **settings).stdout))
        return {row["name"]: Pupil(row["link"]) for row in rows}

    def board(self):
        return list(map(json.loads, self.run("board", "w1", "--json").stdout.splitlines()))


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
    assert (ann.verdicts(), ann.check("", two).status_code) == (["waiting", "", "waiting"], 409)
    paused.drain()
    assert coach.board()[0]["solved"] == [1]  # although Ann has not looked
    wait(29)
    assert ann.ask("link").json() == {
        **{"name": "w1", "expires": None, "puzzle": "pet_snake"},
        **{"verdicts": ["correct", "", "wrong"], "pause": 1},
    }
    assert ann.check("", two).json()["message"].endswith("Wait 1 s.")
    wait(1)
    assert ann.check("0", two).ok  # a part that is right stays so
    paused.drain()
    assert (ann.verdicts(), ann.check("", "", three).ok) == (["correct", "correct", "wrong"], True)

    hers, his = coach.board()
    assert (hers["solved"], hers["tries"], his["solved"], his["tries"]) == ([1, 2], 3, [], 0)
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
        assert (ann.verdicts()[0], len(buckets.keys(paused.stack, "puzzles", ""))) == (
            "wrong",
            count,
        )
        wait(30)


def test_a_try_whose_event_is_lost_is_sent_again(paused, coach, wait):
    (ann,) = coach.enrol("Ann").values()
    ann.check("1")
    paused.stack.sqs.receive_message(QueueUrl=paused.stack.queue_url)  # and never deliver it
    wait(31)
    assert [ann.verdicts()[0], paused.drain(), ann.verdicts()[0]] == ["waiting", None, "wrong"]


def test_ten_maps_are_judged_together_and_a_slip_costs_no_try(paused, coach, wait):
    (ann,) = coach.enrol("Ann", puzzle="treasure_map").values()
    maps, cases = (zipfile.ZipFile(io.BytesIO(ann.download(what))) for what in ("input", "cases"))
    right = [answers_to(maps.read(name))[0] for name in maps.namelist()]
    assert (len(right), cases.read("starts-on-sushi.ans")) == (10, b"sushi\n")
    for slip, cause in ((right[1:], "you gave 9"), (["samurai"], "“samurai”"), ([], "Type an")):
        assert cause in ann.check(" ".join(slip)).json()["message"]
    other = "sushi" if right[-1] == "cykel" else "cykel"
    for said, verdict in (([*right[:-1], other], "wrong"), (right, "correct")):
        ann.check(",\n".join(said).upper())
        paused.drain()
        assert ann.verdicts() == [verdict]
        assert (f"part 1: case 10 said {other}" in coach.run("board", "w1").stdout) == (
            said != right
        )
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
    ann.check(*answers_to(data := ann.download()))
    paused.drain()
    again = coach.enrol("Cy\nANN\nBob", "--revoke=ann")
    assert (again["ANN"].download(), again["ANN"].verdicts()) == (data, ["correct"] * 3)
    assert (ann.ask("link").status_code, bob.download()) == (401, again["Bob"].download())
    assert [row["name"] for row in coach.board()] == ["Ann", "Bob", "Cy"]
    assert "until --revoke: Bob, Cy" in coach.exercise("Ann").stderr
    coach.exercise("Student\nAnn\nCy", "--revoke=Bob", "--csv=links.csv")
    assert ([row["name"] for row in coach.board()], bob.ask("link").ok) == (["Ann", "Cy"], False)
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
    assert ("\x1b[2J" in run.stdout, "<img" in Path("b.html").read_text("utf-8")) == (False, False)
    assert "&lt;img src=x&gt;Zed" in Path("b.html").read_text("utf-8")

    def stored():
        pages = (paused.s3.list_object_versions(Bucket=b) for b in ("puzzles", "results", "links"))
        return [
            v["Key"]
            for page in pages
            for v in page.get("Versions", []) + page.get("DeleteMarkers", [])
        ]

    assert "Zed" not in str(
        [stored(), [p.token for p in enrolled], list(map(vars, caplog.records))]
    )
    assert [coach.run("exercise", "w1", "--delete").exit_code for _ in range(2)] == [0, 2]
    paused.drain()
    assert (stored(), enrolled[0].ask("link").status_code) == ([], 401)


def test_watching_reads_only_what_is_new(paused, coach, monkeypatch):
    ann, bob = coach.enrol("Ann\nBob").values()
    ann.check("1")
    paused.drain()
    reads, content = [[]], buckets.content
    steps = [lambda: None, lambda: (bob.check("1"), paused.drain())]

    def sleep(seconds):
        reads.append([])
        if not steps:
            raise KeyboardInterrupt
        steps.pop(0)()

    monkeypatch.setattr(board, "time", SimpleNamespace(sleep=sleep))
    monkeypatch.setattr(exercises.buckets, "content", lambda *a: reads[-1].append(a) or content(*a))
    run = coach.run("board", "w1", "--watch")
    assert (list(map(len, reads)), run.stdout.count("part 1: said 1"), run.exit_code) == (
        [2, 0, 2, 0],
        3,
        0,
    )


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


@needs_chromium
def test_a_class_of_three_in_a_browser_across_a_restart(browser, puzzledrop):
    trouble = []

    def visit(name, server):
        page = browser.new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.goto(f"{server.link.partition('#')[0]}#{enrolled[name].token}")
        with page.expect_download() as download:
            page.get_by_text("Download your input").click()
        return page, answers_to(download.value.path().read_bytes())

    def answer(page, parts, verdicts):
        for number, text in enumerate(parts, 1):
            page.get_by_label(f"Part {number}").fill(text)
        page.get_by_role("button", name="Check").click()
        expect(page.locator("#parts .badge")).to_have_text(verdicts, timeout=30_000)

    with serve("--data=data") as server:
        enrolled = Coach(puzzledrop, server.url).enrol("Ann\nBjörn\n李雷")
        page, hers = visit("Ann", server)
        answer(page, hers[:1], ["correct", "", ""])
        expect(page.get_by_text("Instead of dying")).to_be_visible()
        expect(page.locator("[type=file], button:visible")).to_have_count(3)
        page, his = visit("Björn", server)
        answer(page, [his[0], "0"], ["correct", "wrong", ""])
        expect(page.get_by_text("You can try again in")).to_be_visible()
    with serve("--data=data") as server:
        page, again = visit("Ann", server)
        expect(page.locator("#parts .badge")).to_have_text(["correct", "", ""])
        answer(page, [], ["correct", "", ""])
        expect(page.get_by_text("Type an answer")).to_be_visible()
        page.get_by_label("Part 2").fill(hers[1])
        page.get_by_label("Part 3").fill(hers[2])
        answer(page, [], ["correct"] * 3)
        coach = Coach(puzzledrop, server.url)
        rows = [(row["name"], row["solved"], row["tries"]) for row in coach.board()]
        coach.run("exercise", "w1", "--delete")
    assert rows == [("Ann", [1, 2, 3], 2), ("Björn", [1], 1), ("李雷", [], 0)]
    assert (again, trouble) == (hers, [])
    assert b"Bj" + b"\\u00f6rn" not in Path("data/puzzledrop.sqlite").read_bytes()
