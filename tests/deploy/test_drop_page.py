"""The deployed drop page in Chromium: its function URL, its role, and the bucket's CORS rule."""

import json
import sys

import pytest
from botocore.exceptions import ClientError
from playwright.sync_api import expect

from puzzledrop.practice.generated import GeneratedCase
from tests.deploy.account import Stack
from tests.deploy.pages import PATIENCE, await_state, drop, link_in
from tests.support import manual
from tests.support.puzzles.generators import zip_of
from tests.support.samples import CYCLE, SNAKE, SUSHI, TYPO

pytestmark = pytest.mark.deploy


def test_a_link_lets_a_visitor_drop_files_until_it_is_revoked(admin, page):
    deploy, invite = manual.block("drop-page", "DropPage=on").splitlines()
    admin.run("sam deploy")
    admin.run(deploy)
    stack = Stack(admin)
    page.goto(link_in(stack.operator.run(invite)))

    files = {"my snake+1.txt": SNAKE, "typo.in": TYPO, "many.zip": zip_of({"a.in": CYCLE})}
    for name, data in files.items():
        drop(page, {name: data})
    await_state(page, "typo.in", "rejected")
    await_state(page, "many.zip", "solved")
    snake = await_state(page, "my snake+1.txt", "solved")
    expect(snake.locator(".answer")).to_contain_text("7")
    snake.get_by_text("Picture").click()
    expect(snake.locator(".replay")).to_be_visible()

    assert "functions at once" in stack.operator.run("puzzledrop status --stack puzzledrop")
    report = "puzzledrop report --stack puzzledrop --prefix drops/class-7b/ --json 2>/dev/null"
    documents = map(json.loads, stack.operator.run(report, status=1).splitlines())
    assert {each.get("answer") for each in documents} == {"7", "cykel", None}

    assert "RequestId" in stack.operator.run(manual.block("drop-page", "DropLogGroupName"))

    assert_names_are_hidden_from_submitters(stack)
    assert_the_client_works_for_a_submitter(stack)

    assert "class-7b" in stack.operator.run("puzzledrop invite --list --stack puzzledrop")
    stack.operator.run("puzzledrop invite class-7b --revoke --stack puzzledrop")
    page.reload()
    expect(page.locator("#alert")).to_contain_text("revoked", timeout=PATIENCE)

    enrol = "echo Ann | puzzledrop exercise w1 pet_snake --roster - --stack puzzledrop"
    stack.operator.run(enrol)
    page.goto(link_in(stack.operator.run(f"{enrol} --revoke Ann")).strip('"'))
    with page.expect_download() as download:
        page.get_by_text("Download your input").click()
    right = GeneratedCase("", download.value.path().read_bytes()).answer().decode().split()
    page.get_by_label("Part 1").fill(right[0])
    page.get_by_label("Part 2").fill("0")
    page.keyboard.press("Enter")
    expect(page.locator("#parts .badge")).to_have_text(["correct", "wrong", ""], timeout=PATIENCE)
    row = json.loads(stack.operator.run("puzzledrop board w1 --json --stack puzzledrop"))
    assert row.items() >= {"name": "Ann", "solved": [1], "tries": 1}.items()

    assert_closed_to_submitters(stack, "drops/.exercises/w1/tries/0/1.zip")
    assert "w1" in stack.operator.run("puzzledrop exercise --list --stack puzzledrop")
    stack.operator.run("puzzledrop exercise w1 --rename Ann Anna --stack puzzledrop")
    stack.operator.run("puzzledrop exercise w1 --remove Anna --yes --stack puzzledrop")
    stack.operator.run("puzzledrop exercise w1 --delete --yes --stack puzzledrop")
    assert ".exercises" not in str(stack.keys(stack.puzzles) + stack.keys(stack.results))


def assert_names_are_hidden_from_submitters(stack):
    s3 = stack.submitter.client("s3")
    listings = {stack.puzzles: s3.list_object_versions, stack.results: s3.list_objects_v2}
    for bucket, list_keys in listings.items():
        for request in ({}, {"Prefix": ""}, {"Prefix": "drops"}, {"Prefix": "", "Delimiter": "x"}):
            with pytest.raises(ClientError, match="AccessDenied"):
                list_keys(Bucket=bucket, **request)
        by_folder = list_keys(Bucket=bucket, Prefix="", Delimiter="/")
        assert {"Prefix": "drops/"} in by_folder["CommonPrefixes"]
        assert "class-7b" not in str(by_folder)


def assert_the_client_works_for_a_submitter(stack):
    program = f"""
from puzzledrop import Client
client = Client(stack="puzzledrop")
for key in ("drop", "job/a/1.in"):
    client.wait(client.upload(key, {SUSHI}))
results = client.results()
print([result.source.key for result in results], results.left_out, list(client.pending()))
"""
    printed = stack.submitter.run(f"{sys.executable} -P -", program)
    assert printed == "['drop', 'job/a/1.in'] [] []\n"
    submit = "puzzledrop submit --stack puzzledrop examples/map-loop.in"
    assert "cykel" in stack.submitter.run(submit)


def assert_closed_to_submitters(stack, new_key):
    """Tries every object of the exercise, and a key that is not taken yet, in both buckets."""
    keys = [key for key in stack.keys(stack.results) if ".exercises/" in key]
    kinds = {key.split("/w1/")[1].split("/")[0] for key in keys if ".usage/" not in key}
    assert kinds == {"roster", "inputs", "links"}
    assert len(keys) == 4  # with the record of tries
    s3 = stack.submitter.client("s3")
    for bucket in (stack.puzzles, stack.results):
        for key in [*keys, new_key]:
            for request in (s3.get_object, s3.put_object, s3.delete_object):
                with pytest.raises(ClientError, match="AccessDenied"):
                    request(Bucket=bucket, Key=key)
    stack.submitter.run("puzzledrop board w1 --stack puzzledrop", status=2)


def test_an_existing_bucket_needs_the_manuals_cors_rule(admin, page):
    bucket = "class-files"
    admin.client("s3").create_bucket(Bucket=bucket)
    settings = f"DropPage=on ExistingPuzzleBucket={bucket} PuzzlePrefix=inbox/"
    admin.run(f"sam deploy --parameter-overrides {settings}")
    stack = Stack(admin)
    stack.operator.run("puzzledrop attach --stack puzzledrop")
    page.goto(link_in(stack.operator.run("puzzledrop invite guest --stack puzzledrop")))
    drop(page, {"early.in": CYCLE})
    await_state(page, "early.in", "failed")

    rule = manual.block("drop-page", "CORSRules")
    (admin.checkout / "cors.json").write_text(rule)
    admin.run(manual.block("drop-page", "put-bucket-cors", PUZZLE_BUCKET=bucket))
    assert "lambda-url" in admin.run(f"aws s3api get-bucket-cors --bucket {bucket}")
    drop(page, {"later.in": SUSHI})
    expect(await_state(page, "later.in", "solved").locator(".answer")).to_contain_text("sushi")
    assert all(key.startswith("inbox/drops/guest/") for key in stack.keys(bucket))
