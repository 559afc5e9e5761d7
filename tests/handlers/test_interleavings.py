"""Searches every order of the real handler's S3 calls, for several uploads to one key.

A worker is known by the replies it has had. To find its next call, the handler is run again
on those replies and stopped at the first call that has none. S3 itself is the few lines of
`serve`.
"""

import hashlib
import io
import json
from functools import cache
from typing import NamedTuple

import pytest
from botocore.exceptions import ClientError

from handlers import s3, telemetry
from handlers.app import handler
from tests.support import events
from tests.support.samples import CYCLE, SUSHI

A, B = SUSHI, CYCLE


class Result(NamedTuple):
    body: bytes
    metadata: tuple

    @property
    def etag(self):
        return f'"{hashlib.md5(self.body).hexdigest()}"'


class World(NamedTuple):
    uploaded: int
    result: Result | None
    workers: tuple  # each one's replies so far
    duplicates: int  # still to come


class NextCall(BaseException):
    pass


class Replay:
    def __init__(self, replies):
        self.replies = iter(replies)

    def _reply(self, *call):
        for reply in self.replies:
            if isinstance(reply, str):
                raise ClientError({"Error": {"Code": reply}}, call[0])
            return reply
        raise NextCall(*call)

    def get_object(self, Bucket, Key):
        version, data = self._reply("GET")
        return {"VersionId": f"v{version}", "ContentLength": len(data), "Body": io.BytesIO(data)}

    def head_object(self, Bucket, Key):
        result = self._reply("HEAD")
        return {"ETag": result.etag, "Metadata": dict(result.metadata)}

    def put_object(self, Body, Metadata, IfMatch=None, IfNoneMatch=None, **_):
        self._reply("PUT", Result(Body, tuple(Metadata.items())), IfMatch, IfNoneMatch)


def serve(call, uploads, world, conditional):
    """S3's reply, and the result that it holds afterwards."""
    stored = world.result
    match call:
        case ("GET",):
            return (world.uploaded, uploads[world.uploaded - 1]), stored
        case ("HEAD",):
            return stored or "404", stored
        case ("PUT", new, if_match, if_none_match):
            holds = (stored and stored.etag) == if_match if if_match or if_none_match else True
            return ((), new) if holds or not conditional else ("PreconditionFailed", stored)


@pytest.fixture
def search(monkeypatch):
    monkeypatch.setenv("RESULTS_BUCKET", "results")
    monkeypatch.setattr(telemetry, "record", lambda *_: None)

    @cache
    def next_call(replies):
        monkeypatch.setattr(s3, "client", lambda: Replay(replies))
        try:
            reply = handler(events.sqs(events.s3("key")), None)
        except NextCall as stop:
            return stop.args
        return "redeliver" if reply["batchItemFailures"] else "done"

    def successors(world, uploads, conditional):
        uploaded, result, workers, duplicates = world
        if uploaded < len(uploads):
            yield World(uploaded + 1, result, (*workers, ()), duplicates)
        if uploaded and duplicates:
            yield World(uploaded, result, (*workers, ()), duplicates - 1)
        for index, replies in enumerate(workers):
            reply, stored = serve(next_call(replies), uploads, world, conditional)
            replies = (*replies, reply)
            again = {"done": (), "redeliver": ((),)}.get(next_call(replies), (replies,))
            yield World(
                uploaded, stored, workers[:index] + again + workers[index + 1 :], duplicates
            )

    def final_versions(uploads, duplicates, conditional=True):
        """Which uploads' results can be there when all is done."""
        seen, ahead, endings = set(), [World(0, None, (), duplicates)], set()
        while ahead:
            world = ahead.pop()
            following = list(successors(world, uploads, conditional))
            if not following:
                endings.add(world.result and json.loads(world.result.body)["source"]["version_id"])
            for other in following:
                other = other._replace(workers=tuple(sorted(other.workers, key=hash)))
                if other not in seen:
                    seen.add(other)
                    ahead.append(other)
        print(f"{len(seen):,} states")
        return endings

    return final_versions


@pytest.mark.parametrize(
    ("uploads", "duplicates"),
    [
        pytest.param((A, B), 2, id="A B"),
        pytest.param((A, A), 1, id="A A"),
        pytest.param((A, B, A), 1, id="A B A"),
        pytest.param((A, B, A), 2, id="A B A, two duplicates", marks=pytest.mark.slow),
        pytest.param((A, B, A, B), 0, id="A B A B"),
    ],
)
def test_only_the_newest_uploads_result_remains(search, uploads, duplicates):
    assert search(uploads, duplicates) == {f"v{len(uploads)}"}


def test_a_plain_put_leaves_stale_results(search):
    assert search((A, B, A), 1, conditional=False) == {"v1", "v2", "v3"}
