"""The player in a real browser, against `show --trace`."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.support.page.browser import needs_chromium
from tests.support.puzzles import generators
from tests.support.samples import EXAMPLES, SNAKE, write

pytestmark = needs_chromium
REAL_SNAKE = EXAMPLES / "snake-full-size.in"
LOOP = EXAMPLES / "map-loop.in"


@pytest.fixture
def opened(browser, puzzledrop, tmp_path):
    page = browser.new_page()
    trouble = []
    for event in ("console", "pageerror"):
        page.on(event, lambda what: trouble.append(what))

    def run(*arguments, **options):
        puzzledrop(*arguments, "--html=r.html", **options)
        page.goto((tmp_path / "r.html").as_uri())
        return page

    yield run
    page.close()
    assert trouble == []


def trace(puzzledrop, path, part=1):
    lines = puzzledrop("show", path, "--trace", "--part", part).stdout.splitlines()[1:]
    return [list(map(int, re.findall(r"\d+", line))) for line in lines]


def rows_that_raise(rows, column):
    return [row for before, row in pairwise(rows) if before[column] < row[column]]


def state(page):
    """Gives the numbers in the player's words, without the count of moves."""
    words = page.locator(".state").inner_text().partition(".")[0]
    move, _, *rest = map(int, re.findall(r"\d+", words))
    assert page.get_by_role("slider").input_value() == str(move)
    return [move, *rest]


def after(page, button):
    page.get_by_role("button", name=button).click()
    return state(page)


def press(page, key):
    page.get_by_role("slider").press(key)
    return state(page)


def test_a_snakes_replay_says_what_its_trace_says(opened, puzzledrop):
    page = opened("show", REAL_SNAKE)
    one, two, three = (trace(puzzledrop, REAL_SNAKE, part) for part in (1, 2, 3))
    meals = rows_that_raise(three, column=3)
    bites = rows_that_raise(three, column=-1)
    assert press(page, "Home")[:4] == [0, 0, 0, 0]
    assert press(page, "ArrowRight") == one[0]
    assert [after(page, "Next meal") for _ in range(3)] == [row[:6] for row in meals[:3]]
    assert after(page, "Half-way") == one[2499]
    page.keyboard.press("ArrowLeft")
    assert state(page) == one[2498]
    assert press(page, "End") == one[-1]
    assert after(page, "Death") == two[-1][:7]
    expect(page.locator(".board .crash")).to_be_visible()
    page.get_by_label("Part").select_option("3")
    assert [after(page, "Next bite") for _ in range(2)] == bites[1:3]
    assert press(page, "End") == three[-1]
    body = page.locator(".board .body").get_attribute("d").split()
    assert len(body) == three[-1][-2]
    assert body[-1] == f"{three[-1][1]},{29 - three[-1][2]}h0"


def test_a_maps_replay_says_what_its_trace_says(opened, puzzledrop):
    page = opened("show", LOOP)
    rows = trace(puzzledrop, LOOP)
    assert state(page) == rows[-1]
    assert after(page, "Loop's start") == next(row for row in rows if row[1:] == rows[-1][1:])
    assert press(page, "Home") == [0, 1, 1]
    assert press(page, "ArrowRight") == rows[0]


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", [1, 4]), ("reduce", [0, 3])])
def test_it_plays_and_pauses(opened, motion, moves):
    page = opened("show", "-", "--step=0", input=SNAKE)
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    page.emulate_media(reduced_motion=motion)
    page.get_by_text("Play", exact=True).click()
    for milliseconds, move in zip((500, 1000), moves, strict=True):
        page.clock.run_for(milliseconds)
        assert state(page)[0] == move
    page.get_by_text("Pause").click()
    page.clock.run_for(2000)
    assert state(page)[0] == moves[-1]


def test_the_report_opens_it_at_the_part_that_is_wrong(opened, tmp_path):
    write(tmp_path, {"a.in": SNAKE, "a.out": b"7 8 18"})
    page = opened("solve", "a.in")
    page.locator("#failures a").click()
    expect(page.locator(".state")).to_contain_text(re.compile("Move 18 of 18.*It dies"))


def test_only_a_puzzle_past_the_limits_keeps_a_still_picture(opened):
    assert state(opened("show", "-", input=generators.winding_map(100, 100)))[0] == 9998
    for data in (generators.winding_map(101, 3), b"><" * 5001 + b"\n\n1,1\n", b">v\n\n1,1\n"):
        expect(opened("show", "-", input=data).locator("img")).to_be_visible()
