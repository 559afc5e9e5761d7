"""S3 may answer with an empty page that is not the last, and only its token leads on."""

import pytest

from puzzledrop import Client
from puzzledrop.store import upload_at
from tests.support.samples import CYCLE, SUSHI
from tests.support.stack.intercepting import intercept


def empty_at_first(token_in, token_out):
    """Each listing starts with an empty page, however often it is begun."""
    begun = []

    def list_page(send, parameters):
        if token_in not in parameters:
            begun.append(parameters)
            assert len(begun) < 50, "It asks for the empty page for ever."
            return {"IsTruncated": True, token_out: "go on"}
        if parameters[token_in] == "go on":
            parameters = {name: value for name, value in parameters.items() if name != token_in}
        return send(parameters)

    return list_page


@pytest.fixture
def one_of_two_answered(paused):
    paused.mute()
    paused.solve("answered", SUSHI)
    paused.upload("lost", CYCLE)
    return paused


def empty_results(monkeypatch):
    stand_in = empty_at_first("ContinuationToken", "NextContinuationToken")
    intercept(monkeypatch, "ListObjectsV2", stand_in)


def empty_uploads(monkeypatch):
    intercept(monkeypatch, "ListObjectVersions", empty_at_first("KeyMarker", "NextKeyMarker"))


@pytest.mark.parametrize("empty", [empty_results, empty_uploads])
def test_backfill_and_pending_go_on(one_of_two_answered, puzzledrop, monkeypatch, empty):
    url = one_of_two_answered.url
    empty(monkeypatch)
    listed = puzzledrop("backfill", "--dry-run", "--endpoint-url", url).stdout.splitlines()
    assert listed[:-1] == ["lost"]
    assert list(Client(endpoint_url=url).pending()) == ["lost"]


def test_one_upload_is_found_behind_it(one_of_two_answered, monkeypatch):
    empty_uploads(monkeypatch)
    assert upload_at(one_of_two_answered.s3, "puzzles", "lost").key == "lost"
