"""The drop page in a real browser, against `puzzledrop serve`."""

import json
import os
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.classroom.page.bad_conditions import LIKE_SAFARI_15, RETRYING, refuse_once
from tests.support.files.packers import as_zip
from tests.support.page.browser import needs_chromium
from tests.support.samples import CYCLE, SNAKE, SUSHI, TYPO, write
from tests.support.stack.serving import serve

pytestmark = needs_chromium
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def server():
    with serve() as process:
        yield process


@pytest.fixture
def page(browser, server):
    """Fails the test on a script's error, a broken policy, or a request that leaks the link."""
    page = browser.new_page(viewport={"width": 360, "height": 700})
    trouble = []

    def check_message(message):
        if "Policy" in message.text:
            trouble.append(message)

    def check_request(request):
        if not is_discreet(request, server):
            trouble.append(request)

    for event in ("pageerror", "dialog"):
        page.on(event, lambda what: trouble.append(what))
    page.on("console", check_message)
    page.on("request", check_request)
    page.goto(server.link)
    yield page
    page.close()
    assert trouble == []


def is_discreet(request, server):
    is_ours = request.url.startswith((server.url, "blob:", "data:"))
    return is_ours and not request.headers.get("referer") and "#" not in request.url


def choose(page, files):
    """Chooses the files one after another, so that each has a card."""
    for name, data in files.items():
        choose_together(page, {name: data})
    return {name: page.locator(".drop", has_text=name) for name in files}


def choose_together(page, files):
    items = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    page.set_input_files("#files", items)
    return page.locator(".drop").first


def test_files_get_their_answers_which_survive_a_reload_and_can_be_downloaded(
    page, browser, server
):
    archive = as_zip({"a.in": SUSHI, "a.ans": b"sushi", "z<i>.in": CYCLE, "z<i>.ans": b"<b>"})
    files = {"snake å+1.txt": b"<img src=x> title\n" + SNAKE, "typo.in": TYPO, "all.zip": archive}
    snake, typo, packed = choose(page, files).values()
    for _ in range(2):
        expect(snake.locator(".answer")).to_have_text("7")
        expect(snake).to_contain_text('"<img src=x> title"')
        snake.get_by_text("Picture").click()
        expect(snake.get_by_role("slider")).to_have_value("20")
        expect(typo.locator("pre")).to_have_text("4 | B?A")
        expect(typo.locator("mark")).to_have_text("?")
        expect(packed.locator(".totals")).to_contain_text("1 unchecked 1 correct")
        expect(packed.locator(".rows li").first).to_contain_text(
            'unchecked z<i>.in: z<i>.ans: The line "<b>"'
        )
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.reload()

    with page.expect_download() as download:
        snake.get_by_text("Download JSON").press("Enter")
    assert json.loads(download.value.path().read_bytes())["details"]["part3"] == 18

    stranger = browser.new_page()
    stranger.goto(server.link)
    expect(stranger.locator("#link")).to_contain_text("works until the server stops")
    expect(stranger.locator(".drop")).to_have_count(0)


def test_dragging_pasting_and_typing_each_start_a_drop(page):
    transfer = "const data = new DataTransfer();"
    page.evaluate(
        f"""text => {{ {transfer} data.items.add(new File([text], "dragged.in"));
        document.dispatchEvent(new DragEvent("drop", {{dataTransfer: data}})); }}""",
        SUSHI.decode(),
    )
    page.evaluate(
        f"""text => {{ {transfer} data.setData("text", text);
        document.dispatchEvent(new ClipboardEvent("paste", {{clipboardData: data}})); }}""",
        CYCLE.decode(),
    )
    page.keyboard.press("Tab")
    expect(page.locator("#files")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.insert_text(SNAKE.decode())
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".answer")).to_have_text(["7", "cykel", "sushi"])


def test_a_name_with_a_tag_is_refused_alone_and_shown_as_text(page):
    tagged, fine = choose(page, {"<img src=x onerror=alert(1)>": SUSHI, "b.in": SUSHI}).values()
    expect(tagged).to_contain_text("no slash or tag")
    expect(fine.locator(".answer")).to_have_text("sushi")


def test_a_slow_answer_and_a_failed_upload_say_so(page):
    page.clock.install()
    page.route("**/api/result", lambda route: route.fulfill(json={"status": "waiting"}))
    (slow,) = choose(page, {"slow.in": SUSHI}).values()
    expect(slow).to_have_attribute("data-state", "solving")
    page.clock.fast_forward(30_000)
    expect(slow).to_contain_text("taking longer than usual")

    page.unroute("**/api/result")
    page.route("**/upload", lambda route: route.fulfill(status=403), times=1)
    (broken,) = choose(page, {"broken.in": CYCLE}).values()
    broken.get_by_text("Try again").click()
    expect(page.locator(".answer")).to_have_text(["cykel", "sushi"])


def test_a_busy_server_is_tried_again_unasked(page):
    for path, status in (("api/sign", 429), ("api/sign", 502), ("upload", 503)):
        page.route(f"**/{path}", lambda route, _, code=status: route.fulfill(status=code), times=1)
    expect(choose(page, {"a.in": SUSHI})["a.in"].locator(".answer")).to_have_text("sushi")


def test_a_load_is_the_document_and_one_call(browser, server):
    page = browser.new_page()
    paths = []
    page.on("request", lambda request: paths.append(urlsplit(request.url).path))
    page.goto(server.link, wait_until="networkidle")
    expect(page.locator("#link")).to_contain_text("This link is for local")
    assert paths == ["/_drop/", "/_drop/api/link"]


@pytest.mark.parametrize(
    "path", ["api/link", "api/sign", "upload", "api/result", "api/drawing", "api/download"]
)
def test_any_call_may_be_refused_and_the_page_says_so(page, path):
    expect(page.locator("#link")).to_contain_text("works until")
    messages = refuse_once(page, path)
    page.reload()
    expect(page.locator("#link")).to_contain_text("works until")
    card = choose_together(page, {"a.in": SNAKE})
    expect(card.get_by_role("slider")).to_have_value("20")
    with page.expect_download() as download:
        card.get_by_text("Download JSON").click()
    assert json.loads(download.value.path().read_bytes())["answer"] == "7"
    assert messages == [RETRYING]
    expect(page.locator("#retrying")).to_be_hidden()


def test_it_works_without_what_safari_15_lacks(page):
    page.add_init_script(LIKE_SAFARI_15)
    page.reload()
    assert page.evaluate("typeof AbortSignal.timeout") == "undefined"
    card = choose_together(page, {"a.in": SNAKE, "a.out": b"7 8 18"})
    expect(card.locator(".answer")).to_have_text("Wrong in part 2")
    expect(card).not_to_contain_text("Note")
    card.get_by_role("button", name="Next meal").click()
    expect(card.locator(".state")).to_contain_text("It eats.")
    card = choose_together(page, {"b.in": CYCLE})
    expect(card.locator(".state")).to_contain_text("Step")


def test_a_call_that_hangs_is_sent_again(page):
    page.clock.install()
    page.route("**/api/sign", lambda route: None, times=1)
    with page.expect_request("**/api/sign"):
        card = choose_together(page, {"a.in": SUSHI})
    page.clock.fast_forward(61_000)
    expect(card.locator(".answer")).to_have_text("sushi")


def test_an_upload_that_hangs_fails_and_holds_up_no_other(page):
    page.clock.install()
    page.route("**/upload", lambda route: None, times=1)
    (hung,) = choose(page, {"hung.in": CYCLE}).values()
    expect(hung).to_have_attribute("data-state", "uploading")
    for number in range(5):
        choose(page, {f"{number}.in": SUSHI})
    expect(page.locator(".answer")).to_have_count(5)
    page.clock.fast_forward(60_000)
    expect(hung).to_contain_text("stalled")


def test_a_file_that_has_changed_must_be_chosen_again(page, tmp_path):
    path = tmp_path / "a.in"
    path.write_bytes(SUSHI)
    page.route("**/upload", lambda route: route.fulfill(status=403), times=1)
    page.set_input_files("#files", path)
    expect(page.get_by_text("Try again")).to_be_visible()
    path.write_bytes(SNAKE)
    os.utime(path, (0, 1_000_000))
    page.get_by_text("Try again").click()
    expect(page.locator(".drop")).to_contain_text("Choose it again")


def drag(page, *paths):
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 99, "y": 99, "data": data})


def test_a_dropped_folder_gives_its_files(page, tmp_path):
    write(tmp_path, {"week/a.in": SUSHI, "week/deep/b.in": CYCLE, "week/.git/c.in": SNAKE})
    drag(page, tmp_path / "week")
    rows = ["solved week/a.in: sushi", "solved week/deep/b.in: cykel"]
    expect(page.locator(".rows li")).to_have_text(rows)


def test_a_dropped_folder_that_is_empty_or_cannot_be_read_gets_a_message(page, tmp_path):
    (tmp_path / "empty").mkdir()
    drag(page, tmp_path / "empty")
    expect(page.locator(".drop", has_text="empty")).to_contain_text("There is no file in it.")

    write(tmp_path, {"locked/a.in": SUSHI})
    page.evaluate(
        """() => {
          const reader = { readEntries: (_, fail) => fail(new Error("not readable")) };
          DataTransferItem.prototype.webkitGetAsEntry = () => ({
            isDirectory: true,
            createReader: () => reader,
          });
        }"""
    )
    drag(page, tmp_path / "locked")
    expect(page.locator(".drop", has_text="locked")).to_contain_text("could not read this folder")


def test_files_chosen_together_get_the_verdicts_of_solve(page, server, puzzledrop, tmp_path):
    files = {f"{n}.in": SUSHI for n in range(150)} | {f"{n}.out": b"sushi" for n in range(149)}
    files |= {f"{'å' * 70}.in": SNAKE, f"{'å' * 70}.out": b"7 8 18", "map.csv": CYCLE}
    files |= {"typo.in": TYPO, "more.zip": as_zip({"1.in": CYCLE, "1.ans": b"cykel"})}
    write(tmp_path, files)
    page.goto(puzzledrop("invite", "together", "--endpoint-url", server.url).stdout)
    expect(page.locator("#link")).to_contain_text("together")
    card = choose_together(page, files)
    expect(card.locator(".totals")).to_have_text("1 wrong 1 rejected 150 correct 2 solved")
    expect(page.locator(".drop")).to_have_count(1)
    expect(card.locator(".rows .badge")).to_contain_text(["rejected", "wrong", "correct"])
    card.locator("summary", has_text="å").click()
    expect(card.locator(".answer")).to_have_text("Wrong in part 2")
    expect(card.get_by_label("Part")).to_have_value("2")
    card.locator("summary", has_text="typo").click()
    expect(card.locator("mark")).to_have_text("?")

    def verdicts(*arguments):
        results = map(json.loads, puzzledrop(*arguments, "--json").stdout.splitlines())
        return sorted((r.get("verdict", r["status"]), r["source"]["sha256"]) for r in results)

    stored = verdicts("report", "--prefix=drops/together/", "--endpoint-url", server.url)
    assert stored == verdicts("solve", *files)


def test_packed_files_count_towards_the_quota(page, server, puzzledrop):
    page.goto(puzzledrop("invite", "few", "--max-files=2", "--endpoint-url", server.url).stdout)
    expect(page.locator("#link")).to_contain_text("few")
    expect(choose_together(page, dict.fromkeys("abc", SUSHI))).to_contain_text("quota of 2 files")


def test_an_example_can_be_tried_and_a_typed_answer_checked(page):
    page.get_by_label("Your answer").fill("sushi")
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_text("Choose or paste one puzzle")).to_be_visible()
    page.get_by_text("Try an example").first.click()
    page.get_by_text("Try an example").last.click()
    expect(page.locator(".answer")).to_have_text([re.compile(r"\d+"), "Wrong"])
    choose(page, {"snake.dat": SNAKE})
    for said, verdict in (("7, 7, 19", "Wrong in part 3"), ("7", "Correct")):
        page.get_by_label("Your answer").fill(said)
        page.keyboard.press("Enter")
        expect(page.locator(".drop").first.locator(".answer")).to_have_text(verdict)
    expect(page.get_by_text("you said 19, and the answer is 18")).to_be_visible()
    choose(page, {"mine.out": b"7 8"})
    expect(page.locator(".drop").first.locator(".answer")).to_have_text("Wrong in part 2")


def test_an_answer_file_or_an_archive_is_known_by_the_solvers_endings(page):
    choose(page, {"snake.in": SNAKE, "mine.SOL": b"7 8"})
    newest = page.locator(".drop").first
    expect(newest.locator(".answer")).to_have_text("Wrong in part 2")
    expect(newest).to_contain_text("Part 3: not answered.")
    choose(page, {"unsure.expected": b"7 or 8"})
    expect(newest.locator(".answer")).to_have_text("Unchecked")
    expect(newest).to_contain_text('The line "7 or 8"')

    choose(page, {"all.tar.xz": as_zip({"a.in": SUSHI})})
    page.get_by_label("Your answer").fill("sushi")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Choose or paste one puzzle")).to_be_visible()


def test_a_link_that_ends_says_so(page, server, puzzledrop):
    page.goto(puzzledrop("invite", "brief", "--days=1e-9", "--endpoint-url", server.url).stdout)
    expect(page.get_by_role("alert")).to_have_text(re.compile("has expired"))
    expect(page.locator("#files")).to_be_disabled()


def test_clearing_the_list_holds_in_every_tab_and_a_new_link_starts_empty(
    browser, server, puzzledrop
):
    context = browser.new_context()
    first = context.new_page()
    second = context.new_page()
    first.goto(server.link)
    expect(choose(first, {"a.in": SUSHI})["a.in"].locator(".answer")).to_be_visible()
    second.goto(puzzledrop("invite", "local", "--endpoint-url", server.url).stdout)
    expect(second.locator("#link")).to_contain_text("works until")
    expect(second.locator(".drop")).to_have_count(0)

    second.goto(server.link)
    expect(second.locator(".answer")).to_have_text("sushi")
    first.get_by_text("Clear this list").click()
    expect(second.locator(".drop")).to_have_count(0)


def test_only_the_newest_of_several_replays_is_open(page):
    cards = list(choose(page, {f"{name}.in": SNAKE for name in "wxyz"}).values())
    expect(page.locator(".drawing")).to_have_count(4)
    expect(cards[-1].locator(".replay")).to_be_visible()
    expect(page.locator(".replay:visible")).to_have_count(1)
    cards[0].get_by_text("Picture").click()
    expect(cards[0].locator(".replay")).to_be_visible()
