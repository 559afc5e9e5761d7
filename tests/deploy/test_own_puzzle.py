"""The example's package joins a live stack. Only the bundles have it, and no command does."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from hungry_penguin import PUZZLE
from tests.deploy.account import Stack
from tests.deploy.pages import await_state, drop, link_in
from tests.support import manual
from tests.support.puzzles import authors_page
from tests.support.puzzles.packages import UNRULY_MODULE, changed
from tests.support.samples import PENGUIN_PACKAGE, SUSHI
from tests.support.stack.driver import eventually

pytestmark = pytest.mark.deploy


def write_my_contest(folder):
    """Writes the manual's package, with a second type that takes the same inputs."""
    for block in authors_page.blocks(authors_page.SHORT_WAY):
        if block.file:
            authors_page.save(block, folder)
    with (folder / "my_contest.py").open("a") as module:
        module.write("COUNT = PuzzleType('count', solve=lambda text: (text.source[0], {}, []))\n")
    with (folder / "pyproject.toml").open("a") as settings:
        settings.write('count = "my_contest:COUNT"\n')


def test_backfill_answers_a_file_that_was_unrecognised_before_its_type_was_added(admin, page):
    admin.run("sam deploy --parameter-overrides DropPage=on")
    stack = Stack(admin)
    stack.upload("early.ice", PUZZLE.example.encode())
    eventually(lambda: stack.result("early.ice"))
    assert stack.result("early.ice")["error"]["code"] == "unknown_puzzle"

    shutil.copytree(PENGUIN_PACKAGE, admin.checkout.with_name("hungry-penguin"))
    admin.run("echo ../hungry-penguin >> requirements/puzzles.txt")
    write_my_contest(admin.checkout.with_name("my-contest"))
    admin.run(manual.block("own-puzzle", "sam build"))
    stack = Stack(admin)
    stack.operator.run(manual.block("own-puzzle", "puzzledrop backfill"))
    stack.await_answer("early.ice", "10")

    assert "hungry_penguin" not in stack.operator.run("puzzledrop generate --help")
    report = "puzzledrop report --stack puzzledrop"
    (row,) = [line for line in stack.operator.run(report).splitlines() if "early.ice" in line]
    assert row.split() == ["solved", "early.ice", "hungry_penguin", "10"]
    document = json.loads(stack.operator.run(f"{report} --json 2>/dev/null"))
    assert document["details"] == {"distance": 10, "fish": 3}

    for key, answer in {"totals/1.in": "4\n5\n10", "count/1.in": "3"}.items():
        stack.upload(key, b"3\n4\n1\n5\n")
        stack.await_answer(key, answer)

    page.goto(link_in(stack.operator.run("puzzledrop invite guest --stack puzzledrop")))
    drop(page, {"later.ice": PUZZLE.example.encode()})
    expect(await_state(page, "later.ice", "solved").locator(".replay")).to_be_visible()


def test_a_type_that_hangs_costs_only_its_own_file(admin):
    package = shutil.copytree(PENGUIN_PACKAGE, admin.checkout.with_name("hanging-penguin"))
    module = changed(UNRULY_MODULE, "time_limit=2")
    (package / "hungry_penguin" / "__init__.py").write_text(f'"""It hangs."""\n{module}')
    admin.run("echo ../hanging-penguin >> requirements/puzzles.txt && sam build && sam deploy")
    stack = Stack(admin)
    stack.upload("hangs", b"do hang")
    stack.upload("map", SUSHI)
    stack.upload("works", b"do nothing")

    stack.await_answer("map", "sushi")
    stack.await_answer("works", "7")
    assert eventually(lambda: stack.result("hangs"))["error"]["code"] == "time_limit"
