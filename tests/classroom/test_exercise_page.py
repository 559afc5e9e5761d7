"""An exercise in a browser."""

from pathlib import Path

from playwright.sync_api import expect

from tests.support.browser import needs_chromium
from tests.support.classroom import Coach, answers_to
from tests.support.serving import serve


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
        coach.run("exercise", "w1", "--delete", "--yes")
    assert rows == [("Ann", [1, 2, 3], 2), ("Björn", [1], 1), ("李雷", [], 0)]
    assert again == hers
    assert trouble == []
    assert b"Bj" + b"\\u00f6rn" not in Path("data/puzzledrop.sqlite").read_bytes()
