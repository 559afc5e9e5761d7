"""The client under the submitter's policy of a stack that has the drop page."""

from dataclasses import replace
from datetime import date
from functools import partialmethod

import pytest
from botocore.client import BaseClient
from botocore.exceptions import ClientError

from puzzledrop import Client, ResultTimeout, StackError
from puzzledrop.stack.access import connecting
from puzzledrop.store import NOT_FOUND, error_code
from tests.support.samples import SUSHI
from tests.support.stack.intercepting import denying, intercept
from tests.support.template.cloudformation import Deployment
from tests.support.template.policies import effects, statements

LISTINGS = {
    "ListObjectVersions": ("s3:ListBucketVersions", "PuzzleBucket"),
    "ListObjectsV2": ("s3:ListBucket", "ResultsBucket"),
}
OPEN_KEYS = ["/a", "a", "a/b/c", "a0", "d", "drops", "drops-2/a", "dry/a", "mine/drops/a"]
PRIVATE_KEY = "drops/class/visitor/ann.txt"


def may_list(stack, operation, parameters):
    action, bucket = LISTINGS[operation]
    request = {"s3:prefix": parameters.get("Prefix"), "s3:delimiter": parameters.get("Delimiter")}
    policy = statements([stack["SubmitterPolicy"]])
    return effects(policy, action, f"arn:aws:s3:::{stack.bucket(bucket)}", request) == {"Allow"}


@pytest.fixture
def become_submitter(paused, monkeypatch):
    """From the call on, the policy decides each listing, and a missing key is a refusal."""

    def send_as_submitter(client, send, stack, operation, parameters):
        refusal = ClientError({"Error": {"Code": "AccessDenied"}}, operation)
        if operation in LISTINGS and not may_list(stack, operation, parameters):
            raise refusal
        try:
            return send(client, operation, parameters)
        except ClientError as error:
            if error_code(error) in NOT_FOUND:
                raise refusal from None
            raise

    def become(prefix=""):
        stack = Deployment({"DropPage": "on", "PuzzlePrefix": prefix})
        with_page = replace(paused.stack, prefix=prefix, page_url="https://page.example")
        send = partialmethod(send_as_submitter, BaseClient._make_api_call, stack)
        monkeypatch.setattr(BaseClient, "_make_api_call", send)
        monkeypatch.setattr(connecting, "served_at", lambda *_: with_page)
        return Client(endpoint_url=paused.url)

    return become


@pytest.mark.parametrize("prefix", ["", "inbox/", "inbox"])
def test_it_lists_every_key_but_those_below_drops(paused, become_submitter, prefix):
    def prefixed(*keys):
        return [prefix + key for key in keys]

    for key in prefixed(*OPEN_KEYS, PRIVATE_KEY):
        paused.upload(key, SUSHI)
    paused.drain()
    waiting = prefixed("a/waiting", "b")
    for key in waiting + prefixed("drops/class/visitor/bob.txt"):
        paused.upload(key, SUSHI)

    client = become_submitter(prefix)
    results = client.results(since=date(2020, 1, 1))
    assert [result.source.key for result in results] == prefixed(*OPEN_KEYS)
    assert [entry.name for entry in results.left_out] == waiting
    assert list(client.pending()) == waiting
    below_dr = [result.source.key for result in client.results("dr")]
    assert below_dr == prefixed("drops", "drops-2/a", "dry/a")
    assert client.wait("drops", timeout=0).answer == "sushi"
    with pytest.raises(StackError, match="Access was denied"):
        next(client.results("drops/"))


def test_a_result_that_is_yet_to_come_is_no_refusal(paused, become_submitter):
    paused.solve("a.json.old", SUSHI)
    paused.upload("a", SUSHI)
    with pytest.raises(ResultTimeout, match="no result yet"):
        become_submitter().wait("a", timeout=0)


def test_a_result_that_is_deleted_meanwhile_is_no_refusal(paused, become_submitter, monkeypatch):
    def delete_first(send, parameters):
        paused.s3.delete_object(Bucket="results", Key="a.json")
        return send(parameters)

    paused.solve("a", SUSHI)
    intercept(monkeypatch, "GetObject", delete_first)
    results = become_submitter().results()
    assert list(results) == []
    assert "will not give out" not in results.left_out[0].reason


def test_a_result_that_is_refused_is_not_awaited(paused, monkeypatch):
    paused.solve("a", SUSHI)
    intercept(monkeypatch, "HeadObject", denying("a.json"))
    with pytest.raises(StackError, match="Access was denied"):
        Client(endpoint_url=paused.url).wait("a", timeout=30)


def test_it_waits_for_a_whole_bucket_but_not_for_drops(paused, become_submitter):
    paused.solve("a/b.in", SUSHI)
    paused.upload(PRIVATE_KEY, SUSHI)
    assert [result.answer for result in become_submitter().wait_all("", 30)] == ["sushi"]
