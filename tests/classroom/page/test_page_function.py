"""No one gets in where they do not belong: the page's requests, without a browser."""

import base64
import hashlib
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta

import pytest
import requests

from handlers import clients
from puzzledrop.classroom import invitations
from puzzledrop.classroom.page import objects
from puzzledrop.local import signed_form, start_stack
from puzzledrop.stack.stored import buckets
from tests.support.files.packers import as_zip
from tests.support.page.visitor import Visitor
from tests.support.samples import CYCLE, ROOT, SNAKE, SUSHI, TYPO
from tests.support.stack.driver import Driver, eventually, hooked


@pytest.fixture
def invite(paused, puzzledrop):
    return lambda *arguments: puzzledrop("invite", *arguments, "--endpoint-url", paused.url)


@pytest.fixture
def ann(invite):
    return Visitor(invite("class").stdout)


def uploaded(driver):
    return list(buckets.keys(driver.stack, "puzzles", ""))


def test_the_owner_gets_all_that_came_through_a_link(paused, ann, puzzledrop):
    ann.drop({"1.in": SUSHI, "1.out": b"cykel", "map.csv": CYCLE, ".map": CYCLE})
    paused.drain()
    run = puzzledrop("report", "--json", "--prefix=drops/class/", "--endpoint-url", paused.url)
    results = map(json.loads, run.stdout.splitlines())
    found = {r["source"]["name"].split("/")[-1]: r.get("verdict", r["answer"]) for r in results}
    assert found == {"1.in": "wrong", "map.csv": "cykel", ".map": "cykel"}
    assert run.stderr == ""


@pytest.mark.parametrize(
    ("said", "status", "verdicts", "is_clear"),
    [
        (b"7 7 18", "correct", ["correct", "correct", "correct"], True),
        (b"7 8", "wrong", ["correct", "wrong", None], True),
        (b"Part 3: 18", "correct", [None, None, "correct"], True),
        (b"", "wrong", ["wrong", "wrong", "wrong"], False),
    ],
)
def test_the_page_is_sent_each_parts_verdict(paused, ann, said, status, verdicts, is_clear):
    (upload,) = ann.drop({"both.zip": as_zip({"a.in": SNAKE, "a.ans": said})})
    paused.drain()
    view = ann.ask("result", id=upload).json()
    assert view["status"] == status
    assert view["is_single"]
    assert view["rows"][0]["check"]["verdicts"] == verdicts
    assert view["rows"][0]["check"]["is_clear"] == is_clear


@pytest.mark.parametrize(
    ("files", "status", "totals", "unused"),
    [
        ({"a.py": b""}, "empty", [], 1),
        (
            {"a.in": SUSHI, "a.ans": b"sushi", "b.in": CYCLE},
            "correct",
            ["1 correct", "1 solved"],
            0,
        ),
        ({"a.in": TYPO, "b.in": CYCLE, "b.ans": b"sushi"}, "wrong", ["1 wrong", "1 rejected"], 0),
        (
            {"a.in": SUSHI, "b.in": SUSHI, "c.ans": b"sushi", "a.py": b""},
            "unchecked",
            ["1 unchecked", "2 solved"],
            2,
        ),
    ],
)
def test_the_page_is_sent_an_archives_state_and_counts(paused, ann, files, status, totals, unused):
    (upload,) = ann.drop({"all.zip": as_zip(files)})
    paused.drain()
    view = ann.ask("result", id=upload).json()
    assert view["status"] == status
    assert [f"{total['count']} {total['status']}" for total in view["totals"]] == totals
    assert view["unused"]["count"] == unused
    assert not view["is_single"]


@pytest.mark.parametrize("files", [{"a.ans": b"7, I think"}, {"a.ans": b"7", "mine.md": b"8"}])
def test_the_page_is_sent_why_an_answer_is_unchecked(paused, ann, files):
    (upload,) = ann.drop({"all.zip": as_zip(files | {"a.in": SNAKE})})
    paused.drain()
    view = ann.ask("result", id=upload).json()
    assert view["status"] == "unchecked"
    assert view["totals"] == [{"status": "unchecked", "count": 1}]
    (row,) = view["rows"]
    assert row["check"] is None
    assert row["text"].startswith(list(files)[-1])


def test_a_wrong_expired_or_revoked_link_can_do_nothing(paused, invite, ann):
    (upload,) = ann.drop({"a.in": SUSHI})
    paused.drain()
    secret = ann.token.partition(".")[2]
    expired = Visitor(invite("old", "--days=1e-9").stdout)
    assert invite("--list").stdout.split()[::5] == ["class"]
    assert ann.ask("result", id=upload).json()["parts"] == ["sushi"]
    fields = {"id": upload, "offset": 0, "files": [{"name": "a", "size": 1}]}

    def statuses(token):
        actions = ("link", "sign", "result", "drawing", "download")
        return {ann.ask(action, link=token, **fields).status_code for action in actions}

    for token in (None, "", f"class.{'0' * 32}", f"old.{secret}", "../class", expired.token):
        assert statuses(token) == {401}
    assert invite("class", "--revoke").exit_code == 0
    assert statuses(ann.token) == {401}
    assert invite("--list").stdout == ""
    assert invite("class", "--revoke").exit_code == 2


def test_a_link_lasts_a_week_and_is_not_stored_in_the_clear(paused, ann):
    (expires,) = (invitation.expires for invitation in invitations.live_invitations(paused.stack))
    assert abs(expires - datetime.now(UTC) - timedelta(days=7)) < timedelta(minutes=5)
    (key,) = buckets.keys(paused.stack, paused.stack.link_bucket, "")
    assert ann.token.partition(".")[2] not in key + str(
        buckets.content(paused.stack, paused.stack.link_bucket, key)
    )
    assert not key.endswith(".json")  # which is all that an upload can cause to be written


def test_a_visitor_cannot_read_anothers_result(paused, ann):
    (upload,) = ann.drop({"a.in": SUSHI})
    paused.drain()
    bob = Visitor(f"{ann.page}#{ann.token}", "b" * 32)
    folder = uploaded(paused)[0].split("/")[2]
    assert "sushi" in ann.ask("download", id=upload, offset=0).text
    assert bob.ask("result", id=upload).json() == {"status": "waiting"}
    assert bob.ask("download", id=upload, offset=0).json() == {"text": ""}
    assert "drawing" in ann.ask("drawing", id=upload).json()
    assert "drawing" not in bob.ask("drawing", id=upload).json()
    for path in (f"../{folder}/{upload}", f"{upload}/../../../{folder}/{upload}", ""):
        assert bob.ask("result", id=path).status_code == 400
    assert bob.ask("result", id=upload, visitor=folder).status_code == 400


def test_a_form_is_good_for_one_key_one_size_and_a_short_time(paused, ann, monkeypatch):
    form = ann.form("a.in", len(SUSHI))
    assert form["fields"]["key"] != ann.form("a.in", len(SUSHI))["fields"]["key"]
    assert ann.post(form, SUSHI, key="other.in").status_code == 403
    assert ann.post(form, SUSHI, key=form["fields"]["key"] + "x").status_code == 403
    assert ann.post(form, SUSHI, policy=ann.form("b", 99)["fields"]["policy"]).status_code == 403
    assert ann.post(form, SUSHI + b"\n").status_code == 400

    class Later(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(minutes=36)

    monkeypatch.setattr(signed_form, "datetime", Later)
    assert ann.post(form, SUSHI).status_code == 403
    assert uploaded(paused) == []


def test_a_bad_name_or_size_gets_no_form(ann):
    names = ["../a.in", "..", "a\\b", "", "<script>.in", "a${filename}", "a\n", "é" * 201]
    names += ["a\ufffe", "<a" * 50_000]
    for name, size in [*((name, 1) for name in names), ("a", (64 << 20) + 1), ("a", "1")]:
        assert ann.form(name, size).keys() == {"refusal"}, name
    assert "fields" in ann.form("a > b.zip", 64 << 20)
    for files in (None, [], [7], [{"name": "a", "size": 1}] * 2):
        assert ann.ask("sign", files=files).status_code == 400


def test_another_site_is_refused_even_with_the_link(paused, ann):
    for headers in ({"Origin": "https://page.example"}, {"Sec-Fetch-Site": "cross-site"}):
        reply = ann.ask("link", headers)
        assert reply.status_code == 403
        assert "Access-Control-Allow-Origin" not in reply.headers
    assert ann.post(ann.form("a", 99), SUSHI, {"Origin": "https://page.example"}).status_code == 403
    assert uploaded(paused) == []


def hash_of_inline(tag, document):
    (text,) = re.findall(f"<{tag}>(.*?)</{tag}>", document, re.DOTALL)
    digest = hashlib.sha256(text.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"


def test_the_pages_policy_admits_only_itself(ann):
    reply = requests.get(ann.page, timeout=30)
    rules = reply.headers["Content-Security-Policy"].split("; ")
    assert dict(rule.split(" ", 1) for rule in rules) == {
        "default-src": "'none'",
        "script-src": hash_of_inline("script", reply.text),
        "style-src": hash_of_inline("style", reply.text),
        "img-src": "data:",
        "connect-src": "'self'",
        "base-uri": "'none'",
        "form-action": "'none'",
        "frame-ancestors": "'none'",
    }
    assert reply.headers["Referrer-Policy"] == "no-referrer"
    assert requests.get(f"{ann.page}page.js", timeout=30).status_code == 404


def test_the_script_has_no_syntax_that_safari_15_cannot_read(ann):
    """Unlike a missing function, these cannot be taken out of Chromium for a test."""
    document = requests.get(ann.page, timeout=30).text
    look_behind = r"\(\?(?:<|&lt;)[=!]"
    static_block = r"\bstatic\s*\{"
    assert not re.search(look_behind, document)
    assert not re.search(static_block, document)


def test_a_classroom_gets_the_page_and_no_bucket(puzzledrop):
    with start_stack(trigger=False, page_address=("127.0.0.1", 0)) as local:
        pupil = Visitor(puzzledrop("invite", "class", "--endpoint-url", local.url).stdout)
        assert not pupil.page.startswith(local.url)
        (upload,) = pupil.drop({"a.in": SUSHI})
        Driver(local).drain()
        assert pupil.ask("result", id=upload).json()["parts"] == ["sushi"]
        site = pupil.page.removesuffix("/_drop/")
        for method, path in (("GET", "/results"), ("PUT", "/puzzles/a"), ("GET", "/links")):
            assert requests.request(method, site + path, timeout=30).status_code == 404


def test_a_deployed_page_signs_for_its_buckets_own_regional_address(paused, ann, monkeypatch):
    from puzzledrop.classroom.page.app import handler

    for name in ("UPLOAD_URL", "AWS_ENDPOINT_URL_S3"):
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_DEFAULT_REGION", "eu-north-1")
    monkeypatch.setattr(clients, "s3", lambda: paused.s3)  # so that nothing is sent elsewhere
    page = handler({"rawPath": "/", "requestContext": {"http": {"method": "GET"}}}, None)
    assert (
        "https://puzzles.s3.eu-north-1.amazonaws.com;" in page["headers"]["Content-Security-Policy"]
    )


def test_a_large_request_is_refused_by_size_and_then_a_bad_link_by_link(ann):
    files = [{"name": "<a" * 200_000, "size": 1}]
    assert ann.ask("sign", link="none", files=files).status_code == 413
    assert ann.ask("sign", link="none", files=None).status_code == 401
    assert "waiting" not in ann.ask("result", id="20260101-000000-0123456789ab/\ufffe").text


def test_without_a_data_folder_the_page_and_invite_say_when_a_link_ends(invite):
    run = invite("class")
    assert "end when it stops" in run.stderr
    assert Visitor(run.stdout).ask("link").json()["expires"] is None


def test_a_quota_counts_files_and_bytes_but_no_refusal(paused, invite):
    ann = Visitor(invite("class", "--max-files=3", "--max-mib=1").stdout)

    def sign(*sizes):
        files = [{"name": str(n), "size": size} for n, size in enumerate(sizes)]
        return ann.ask("sign", files=files)

    assert sign(1, 1, 1, 1).status_code == 403
    assert sign(1 << 19).status_code == 200
    assert sign(1 << 19, 1).status_code == 403
    assert "refusal" in ann.form("a/b", 1)
    assert sign(1, 1).status_code == 200
    assert "quota of 3 files and 1 MiB" in sign(0).json()["message"]
    assert "fields" in Visitor(invite("class").stdout).form("a", 1)
    assert invite("class", "--revoke").stdout.startswith("Revoked 2 links")


def test_a_quota_is_stored_as_its_files_and_bytes(paused, invite):
    invite("class", "--max-files=3", "--max-mib=0.5")
    (key,) = buckets.keys(paused.stack, paused.stack.link_bucket, "")
    assert json.loads(buckets.content(paused.stack, paused.stack.link_bucket, key))["quota"] == [
        3,
        1 << 19,
    ]


def test_a_stored_link_that_names_no_quota_has_the_default_one(paused):
    stored = json.loads((ROOT / "tests/release/a97c5c8/invitation.json").read_bytes())
    paused.s3.put_object(Bucket=paused.stack.link_bucket, Key=stored["Key"], Body=stored["Body"])
    visitor = Visitor(f"{paused.page_url}#{stored['token']}")
    assert visitor.ask("sign", files=[{"name": "a.zip", "size": 1, "count": 10_000}]).ok
    one_more = visitor.ask("sign", files=[{"name": "a.in", "size": 1}])
    assert one_more.status_code == 403
    assert "quota of 10,000 files and 2,048 MiB" in one_more.json()["message"]


def test_a_quota_holds_when_visitors_race(invite, monkeypatch):
    monkeypatch.setattr(objects, "_UPDATING", nullcontext())  # as Lambda's copies share no lock
    link = invite("class", "--max-files=10").stdout

    def sign(number):
        visitor = Visitor(link, f"{number:032}")
        files = [{"name": "a", "size": 1}]
        return eventually(lambda: {visitor.ask("sign", files=files).status_code} - {429}).pop()

    with ThreadPoolExecutor(16) as pool:
        assert sorted(pool.map(sign, range(24))) == [200] * 10 + [403] * 14


def test_a_form_that_is_sent_again_stores_no_more(paused, ann):
    form = ann.form("a.in", 99)
    assert [ann.post(form, SUSHI).status_code for _ in range(2)] == [204, 204]
    assert len(paused.s3.list_object_versions(Bucket="puzzles")["Versions"]) == 1


@pytest.mark.slow
def test_a_large_result_swamps_no_poll_terminal_or_report(paused, ann, puzzledrop, tmp_path):
    files = {f"{n:04}{'😀' * 200}.in": SUSHI for n in range(1200)}
    files |= {"z.in": CYCLE, "z.out": b"sushi"} | {f"{n}.py": b"" for n in range(700)}
    (upload,) = ann.drop({"all.zip": as_zip(files)})
    paused.drain()
    sizes = []
    with hooked("after-call", lambda parsed, **_: sizes.append(parsed["ContentLength"])):
        view = ann.ask("result", id=upload).json()
    assert sum(sizes) < 300_000 < max(buckets.keys(paused.stack, "results", "").values()) / 10
    assert view["puzzles"] == 1201
    assert view["unlisted"] == 1201 - len(view["rows"])
    assert view["totals"][0] == {"status": "wrong", "count": 1}
    assert view["rows"][0]["name"] == "z.in"

    run = puzzledrop("report", "--endpoint-url", paused.url, "--html=r.html", "--csv=r.csv")
    assert len(run.output.splitlines()) < 520
    assert "z.in" in run.stdout.splitlines()[1]
    assert run.stdout.endswith("1201 solved, 1 wrong, 700 skipped\n")
    assert "901 more files are not listed" in run.stderr
    assert "901 more files are not listed" in (tmp_path / "r.html").read_text("utf-8")
    assert len((tmp_path / "r.csv").read_bytes().splitlines()) == 1202


def test_the_report_counts_people_and_names_a_drop_without_its_ids(
    paused, ann, puzzledrop, tmp_path
):
    bob = Visitor(f"{ann.page}#{ann.token}", "b" * 32)
    for visitor, said in [(ann, b"cykel")] * 3 + [(bob, b"sushi")]:
        visitor.drop({"chosen-files.tar.gz": as_zip({"a.in": SUSHI, "a.out": said})})
    ann.drop({"a.in": SUSHI, "a.out": b"cykel"})
    paused.drain()
    run = puzzledrop("report", "--endpoint-url", paused.url, "--html=r.html")
    page = (tmp_path / "r.html").read_text("utf-8").partition("<script")[0]
    assert "wrong for 1 of 2 people" in page
    assert "1 says cykel" in page
    for text in (run.output, page):
        assert re.search(r"class, 20\d\d-\d\d-\d\d [\d:]{8} UTC, a\.in", text)
        assert not re.search("[0-9a-f]{12}|By folder|skipped", text.partition("<main>")[2] or text)
