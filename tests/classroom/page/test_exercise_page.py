"""An exercise in a browser."""

import csv
import io
import json
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.classroom.page.bad_conditions import LIKE_SAFARI_15, RETRYING, refuse_once, throttled
from tests.support.page.browser import CHROMIUM, needs_chromium
from tests.support.page.classroom import Coach, answers_to
from tests.support.samples import write
from tests.support.stack.driver import eventually
from tests.support.stack.serving import serve

pytestmark = needs_chromium
expect.set_options(timeout=30_000)
CLASSROOM_HOST = "classroom.test"


@pytest.fixture
def coach(paused, puzzledrop):
    return Coach(puzzledrop, paused.url)


@pytest.fixture
def new_page(browser):
    """Opens pages, and fails the test on an error of their scripts."""
    pages = []
    errors = []

    def open_one():
        page = browser.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        pages.append(page)
        return page

    yield open_one
    for page in pages:
        page.close()
    assert errors == []


@pytest.fixture
def page_away_from_loopback(browser, tmp_path):
    """Chromium saves to `downloads` by its own rules. Playwright's would let a zip through."""
    preferences = {"download": {"default_directory": str(tmp_path / "downloads")}}
    write(tmp_path, {"profile/Default/Preferences": json.dumps(preferences).encode()})
    rules = f"--host-resolver-rules=MAP {CLASSROOM_HOST} 127.0.0.1, MAP * ~NOTFOUND"
    context = browser.browser_type.launch_persistent_context(
        tmp_path / "profile", executable_path=CHROMIUM, args=[rules, "--no-proxy-server"]
    )
    page = context.new_page()
    context.new_cdp_session(page).send("Browser.setDownloadBehavior", {"behavior": "default"})
    yield page
    context.close()


def saved(page, label, name):
    """Presses the button, and reads the file that Chromium saves."""
    page.get_by_role("button", name=label, exact=True).click()
    page.wait_for_timeout(150)  # Chromium ignores an eleventh download within a second
    path = Path("downloads", name)
    eventually(lambda: path.exists() and path.stat().st_size)
    return path.read_bytes()


def link_of(pupil):
    return f"{pupil.page}#{pupil.token}"


def download(page, label="Download your input"):
    with page.expect_download() as started:
        page.get_by_role("button", name=label, exact=True).click()
    return started.value.path().read_bytes()


def answer(page, parts, verdicts):
    for number, text in enumerate(parts, 1):
        page.get_by_label(f"Part {number}").fill(text)
    page.get_by_role("button", name="Check").click()
    expect(page.locator("#parts .badge")).to_have_text(verdicts)


def test_it_says_whose_link_it_is_and_keeps_the_focus_after_a_wrong_try(coach, new_page):
    (ann,) = coach.enrol("<i>Ann</i> Lee").values()
    page = new_page()
    page.goto(link_of(ann))
    expect(page.locator("#link")).to_contain_text("This link is for <i>Ann</i> Lee alone")
    page.get_by_label("Part 3").fill("999999")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_text("You can try again in")).to_be_visible()
    check = page.get_by_role("button", name="Check")
    expect(check).to_be_disabled()
    page.wait_for_timeout(200)  # Chromium takes the focus from a disabled button a frame later
    expect(check).to_be_focused()

    calls = []
    page.on("request", lambda request: calls.append(request.url))
    page.keyboard.press("Enter")
    page.wait_for_timeout(200)
    assert calls == []


@pytest.mark.parametrize("action", ["link", "input", "cases", "check"])
def test_any_call_may_be_refused_even_in_an_old_browser(coach, new_page, action):
    (ann,) = coach.enrol("Ann").values()
    page = new_page()
    page.add_init_script(LIKE_SAFARI_15)
    messages = refuse_once(page, f"api/{action}")
    page.goto(link_of(ann))
    assert zipfile.is_zipfile(io.BytesIO(download(page, "Download the hard cases")))
    answer(page, answers_to(download(page)), ["correct"] * 3)
    assert messages == [RETRYING]
    expect(page.locator("#retrying")).to_be_hidden()


def test_a_page_that_is_refused_for_minutes_opens_in_the_end(coach, new_page):
    (ann,) = coach.enrol("Ann").values()
    page = new_page()
    page.add_init_script("Math.random = () => -0.5")  # which leaves no pause between attempts
    page.route("**/api/link", lambda route: route.fulfill(status=429), times=20)
    page.goto(link_of(ann))
    expect(page.get_by_label("Part 1")).to_be_editable()


def test_a_try_whose_reply_is_lost_counts_once(coach, new_page):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    (ann,) = coach.enrol("Ann").values()
    page = new_page()
    page.route("**/api/check", lose_the_reply, times=1)
    page.goto(link_of(ann))
    answer(page, ["999999"], ["wrong", "", ""])
    assert coach.board()[0]["tries"] == 1


def test_a_pause_from_another_tab_is_counted_down(coach, new_page):
    (ann,) = coach.enrol("Ann").values()
    page = new_page()
    page.goto(link_of(ann))
    expect(page.get_by_label("Part 1")).to_be_visible()
    ann.check("", "999999")
    answer(page, ["1"], ["", "wrong", ""])
    expect(page.get_by_text("You can try again in")).to_be_visible()
    expect(page.locator("#trouble")).to_be_empty()


def test_five_pupils_at_once_all_get_a_page_from_ten_functions(paused, coach, new_page):
    pupils = coach.enrol("Ann\nBob\nCy\nDi\nEd")
    pages = {name: new_page() for name in pupils}
    with throttled(paused.url, most_at_once=10, seconds_each=1) as (url, statuses):
        for name, page in pages.items():
            link = link_of(pupils[name]).replace(paused.url, url)
            page.evaluate("link => { setTimeout(() => location.assign(link), 300); }", link)
        for name, page in pages.items():
            expect(page.locator("#link")).to_contain_text(f"for {name} alone")
        assert statuses == [200] * 10
        for name, page in pages.items():
            answer(page, answers_to(pupils[name].download()), ["correct"] * 3)


def test_on_plain_http_a_pupil_gets_their_snake(coach, page_away_from_loopback):
    (ann,) = coach.enrol("Ann").values()
    page = page_away_from_loopback
    page.goto(link_of(ann).replace("127.0.0.1", CLASSROOM_HOST))
    assert saved(page, "Download your input", "input.txt") == ann.download()


def test_on_plain_http_a_pupil_gets_ten_maps_and_the_hard_cases_as_texts(
    coach, page_away_from_loopback, puzzledrop
):
    (ann,) = coach.enrol("Ann", puzzle="treasure_map").values()
    page = page_away_from_loopback
    page.goto(link_of(ann).replace("127.0.0.1", CLASSROOM_HOST))
    assert not page.evaluate("isSecureContext")

    page.get_by_text("Download your input").click()
    maps = zipfile.ZipFile(io.BytesIO(ann.download()))
    expect(page.locator("#input-files button")).to_have_count(10)
    for name in maps.namelist():
        assert saved(page, f"{name}.txt", f"{name}.txt") == maps.read(name)

    page.get_by_text("Download the hard cases").click()
    cases = zipfile.ZipFile(io.BytesIO(ann.download("cases")))
    expect(page.locator("#cases-files button")).to_have_count(len(cases.namelist()))
    expect(page.locator("#cases-files button:visible")).to_have_count(0)
    page.locator("#cases-files summary").click()
    for name in ("one-row.in", "one-row.ans"):
        assert saved(page, f"{name}.txt", f"{name}.txt") == cases.read(name)
    assert "11 solved, 1 correct" in puzzledrop("solve", "downloads").output


def test_a_corrected_name_a_latecomer_of_that_name_and_a_restart(new_page, puzzledrop):
    def enrol(server, roster, *options):
        Path("roster.csv").write_text(f"name,email\n{roster}\n", "utf-8")
        coach = Coach(puzzledrop, server.url)
        run = coach.run("exercise", "w1", "pet_snake", "--roster", "roster.csv", *options)
        assert run.exit_code == 0, run.output
        rows = csv.DictReader(io.StringIO(run.stdout))
        return {row["email"]: row["link"].partition("#")[2] for row in rows}

    def visit(server, token, name, verdicts):
        page = new_page()
        page.goto(f"{server.link.partition('#')[0]}#{token}")
        expect(page.locator("#link")).to_contain_text(f"for {name} alone")
        expect(page.locator("#parts .badge")).to_have_text(verdicts)
        return page

    with serve("--data=data") as server:
        first = enrol(server, "Ann Le,ann@example.org\nBob,bob@example.org")["ann@example.org"]
        page = visit(server, first, "Ann Le", ["", "", ""])
        her_input = download(page)
        answer(page, answers_to(her_input)[:1], ["correct", "", ""])

        corrected = "Ann Lee,ann@example.org\nBob,bob@example.org"
        enrol(server, corrected, "--yes")
        visit(server, first, "Ann Lee", ["correct", "", ""])

        late = enrol(server, f"{corrected}\nAnn Lee,late@example.org")["late@example.org"]
        page = visit(server, late, "Ann Lee", ["", "", ""])
        late_input = download(page)
        assert late_input != her_input
        answer(page, answers_to(late_input)[:2], ["correct", "correct", ""])

    with serve("--data=data") as server:
        page = visit(server, late, "Ann Lee", ["correct", "correct", ""])
        assert download(page) == late_input
        page = visit(server, first, "Ann Lee", ["correct", "", ""])
        assert download(page) == her_input
        page.get_by_label("Part 2").fill(answers_to(her_input)[1])
        page.get_by_label("Part 3").fill(answers_to(her_input)[2])
        answer(page, [], ["correct"] * 3)
        rows = [(row["name"], row["solved"]) for row in Coach(puzzledrop, server.url).board()]
    assert sorted(rows) == [("Ann Lee", [1, 2]), ("Ann Lee", [1, 2, 3]), ("Bob", [])]


def test_a_class_of_three_in_a_browser_across_a_restart(browser, puzzledrop):
    trouble = []

    def visit(name, server):
        page = browser.new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.goto(f"{server.link.partition('#')[0]}#{enrolled[name].token}")
        with page.expect_download() as download:
            page.get_by_text("Download your input").click()
        return page, answers_to(download.value.path().read_bytes())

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
        coach.run("exercise", "w1", "--delete", "--yes")
    assert rows == [("Ann", [1, 2, 3], 2), ("Björn", [1], 1), ("李雷", [], 0)]
    assert again == hers
    assert trouble == []
    for file in filter(Path.is_file, Path("data").rglob("*")):
        assert b"Bj" + b"\\u00f6rn" not in file.read_bytes()
