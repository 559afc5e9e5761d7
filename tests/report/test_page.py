"""The web report, in a real browser."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.files import class_export
from tests.support.files.packers import as_zip
from tests.support.page.browser import needs_chromium
from tests.support.puzzles.generators import zip_of
from tests.support.samples import CYCLE, SUSHI, TYPO, snake_that_eats
from tests.support.stack.serving import PUZZLEDROP

TAG = "<img src=x onerror=alert(1)>.in"

pytestmark = needs_chromium


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    files = {
        f"snake-{number}.in": snake_that_eats(number % 25 + 1) + b"\n" * (number % 3)
        for number in range(1297)
    }
    files |= {TAG: b"<b>Bold</b> title\n" + CYCLE, "typo.in": TYPO}
    files |= {"z-wrong.in": CYCLE + b"\n", "z-wrong.ans": b"sushi"}
    files |= {"snake-0.ans": b"</script>"}
    folder = tmp_path_factory.mktemp("report")
    (folder / "z").write_bytes(zip_of(files))
    subprocess.run([PUZZLEDROP, "solve", "z", "--html=r.html"], cwd=folder, capture_output=True)
    return (folder / "r.html").as_uri()


@pytest.fixture
def page(browser, report):
    """Fails the test on any console message, error, dialog or request."""
    page = browser.new_page()
    trouble = []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: trouble.append(what))

    def note_request(request):
        if request.url != report:
            trouble.append(request)

    page.on("request", note_request)
    page.goto(report)
    yield page
    page.close()
    assert trouble == []


def names(page):
    return page.locator("tbody:not([hidden]) th button")


def test_totals_come_first_and_then_failures(page):
    expect(page.locator("#totals li")).to_have_text(
        ["1300 puzzles", "1299 solved", "1 rejected", "1 wrong", "1 unchecked"]
    )
    expect(page.locator("#failures li")).to_contain_text(
        ['The line "</script>"', "line 4, column 2", "the file says sushi; the answer is cykel"]
    )
    expect(page.get_by_text("only the first 50 have replays, failures first")).to_be_visible()


def test_filter(page):
    page.get_by_label("Filter").fill("SNAKE-1296")
    expect(names(page)).to_have_text(["z/snake-1296.in"])
    page.get_by_label("Filter").fill("")
    page.get_by_label("Result").select_option("wrong")
    expect(names(page)).to_have_text(["z/z-wrong.in"])


def test_sort_is_numeric_and_covers_the_rows_not_yet_shown(page):
    page.get_by_label("Filter").fill("pet_snake")
    first_answer = page.locator("tbody:not([hidden]) td:nth-child(4)").first
    for answer in ("1", "25"):
        page.locator("thead").get_by_text("Answer").click()
        expect(first_answer).to_have_text(answer)
    expect(page.locator("#shown")).to_have_text("Showing 200 of 1297")
    page.locator("#more").click()
    expect(names(page)).to_have_count(1200)


def test_a_row_opens_by_keyboard_to_its_error_or_its_picture(page):
    names(page).nth(1).press("Enter")
    expect(page.locator("#row-2").get_by_text("but found '?'")).to_be_visible()
    page.locator("#failures a").last.press("Enter")
    expect(page.locator("#row-3 .replay")).to_be_visible()
    page.keyboard.press("Space")
    expect(page.locator("#row-3 .replay")).to_be_hidden()


def test_a_file_named_like_a_tag_is_shown_as_text(page):
    page.locator("tbody").get_by_text(f"z/{TAG}", exact=True).click()
    expect(page.get_by_text('"<b>Bold</b> title"')).to_be_visible()
    expect(page.locator("img, tbody b")).to_have_count(0)


def test_it_fits_a_phone_and_follows_the_colour_scheme(page):
    page.set_viewport_size({"width": 360, "height": 700})
    names(page).nth(1).click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for scheme, background in (("light", "rgb(255, 255, 255)"), ("dark", "rgb(18, 22, 28)")):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("body")).to_have_css("background-color", background)


def test_a_class_gets_its_counts_and_its_most_common_mistake(browser, puzzledrop, tmp_path):
    files, counts = class_export.export(with_inputs=True)
    puzzledrop("solve", "-", "--html=r.html", "--title=<i>Week</i> 3", input=as_zip(files))
    page = browser.new_page(viewport={"width": 360, "height": 700})
    page.goto((tmp_path / "r.html").as_uri())
    expect(page.locator("h1")).to_have_text("<i>Week</i> 3")
    rows = [row.split("\t") for row in page.locator("#groups tbody tr").all_inner_texts()]
    assert {name: [*map(int, numbers), 0] for name, *numbers in rows} == counts  # none rejected
    expect(page.locator("#hardest li").first).to_contain_text(
        re.compile(r"samuraj.\s+14 say sushi")
    )
    expect(page.get_by_text("30 files: not named as")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize("width", [1200, 360])
def test_a_reason_has_a_line_of_its_own_across_the_table(browser, puzzledrop, tmp_path, width):
    (tmp_path / "a.in").write_bytes(SUSHI)
    (tmp_path / "a.ans").write_text("I think that it is sushi, or else it may be cykel")
    puzzledrop("solve", "a.in", "a.ans", "--html=r.html")
    page = browser.new_page(viewport={"width": width, "height": 700})
    page.goto((tmp_path / "r.html").as_uri())
    reason = page.locator(".reason td").bounding_box()
    answer = page.locator("[data-label=answer]").bounding_box()
    assert reason["width"] == pytest.approx(page.locator("#all").bounding_box()["width"], abs=2)
    assert reason["y"] >= answer["y"] + answer["height"] - 1
    header = page.evaluate("getComputedStyle(document.querySelector('#all tr'), ':before').content")
    assert ("Sort by" in header) == (width == 360)
