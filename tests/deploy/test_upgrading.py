"""A stack that the last release built, deployed and filled, under today's code."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from puzzledrop.practice.generated import GeneratedCase
from tests.deploy.account import Stack
from tests.deploy.pages import PATIENCE, await_state, drop, link_in
from tests.support import manual
from tests.support.samples import CYCLE, ROOT, SNAKE, SUSHI

pytestmark = pytest.mark.deploy

LAST_RELEASE = "6e29179"


@pytest.fixture
def released(admin, tmp_path):
    """The same person's shell, in a checkout of the release and with its command."""
    archive = subprocess.check_output(["git", "archive", LAST_RELEASE], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=tmp_path, check=True)
    command = tmp_path / "bin/puzzledrop"
    command.parent.mkdir()
    command.write_text(f'#!/bin/sh\nPYTHONPATH={tmp_path} exec {sys.executable} -m puzzledrop "$@"')
    command.chmod(0o755)
    path = os.pathsep.join([str(command.parent), admin.environment["PATH"]])
    return replace(admin, checkout=tmp_path, environment=admin.environment | {"PATH": path})


def test_its_results_links_and_exercises_still_work(admin, released, page):
    released.run("sam build && sam deploy --parameter-overrides DropPage=on")
    old = Stack(admin)
    old_page = function_of_the_page(old)
    assert old_page["Handler"] == "puzzledrop.classroom.page.app.handler"
    old.s3.put_object(Bucket=old.puzzles, Key="old.in", Body=SUSHI)
    visitors_link = link_in(released.run("puzzledrop invite class-7b --stack puzzledrop"))
    page.goto(visitors_link)
    drop(page, {"before.in": SNAKE})
    await_state(page, "before.in", "solved")

    enrol = "echo Ann | puzzledrop exercise w1 pet_snake --roster - --stack puzzledrop"
    pupils_link = link_in(released.run(enrol)).strip('"')
    page.goto(pupils_link)
    own_input = download_input(page)
    right = GeneratedCase("", own_input).answer().decode().split()
    answer(page, 1, right[0], ["correct", "", ""])

    admin.run(manual.block("deploy", "sam deploy\npuzzledrop backfill"))
    new = Stack(admin)
    new_page = function_of_the_page(new)
    assert new_page["Handler"] == old_page["Handler"]
    assert new_page["CodeSha256"] != old_page["CodeSha256"]
    assert old.outputs.items() <= new.outputs.items()
    new.await_answer("old.in", "sushi")

    page.reload()
    assert download_input(page) == own_input
    answer(page, 2, right[1], ["correct", "correct", ""])
    row = json.loads(new.operator.run("puzzledrop board w1 --json --stack puzzledrop"))
    assert row["name"] == "Ann"
    assert row["solved"] == [1, 2]
    assert row["tries"] == 2

    page.goto(visitors_link)
    await_state(page, "before.in", "solved")
    drop(page, {"after.in": CYCLE})
    expect(await_state(page, "after.in", "solved").locator(".answer")).to_contain_text("cykel")


def function_of_the_page(stack):
    aws_lambda = stack.admin.client("lambda")
    function = stack.resources["DropFunction"]
    return aws_lambda.get_function_configuration(FunctionName=function)


def download_input(page):
    with page.expect_download() as download:
        page.get_by_text("Download your input").click()
    return download.value.path().read_bytes()


def answer(page, part, value, verdicts):
    page.get_by_label(f"Part {part}").fill(value)
    page.keyboard.press("Enter")
    expect(page.locator("#parts .badge")).to_have_text(verdicts, timeout=PATIENCE)
