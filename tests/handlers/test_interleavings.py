"""Searches every order of the real handler's S3 calls, while one key is uploaded and deleted.

A worker is known by the replies it has had. To find its next call, the handler is run again
on those replies and stopped at the first call that has none. S3 itself is the few lines of
`serve`.
"""

import hashlib
import io
import json
import os
from functools import cache
from typing import NamedTuple

import pytest
from botocore.exceptions import ClientError

from handlers import clients, telemetry
from handlers.app import handler
from tests.support.puzzles.generators import zip_of
from tests.support.samples import CYCLE, SUSHI
from tests.support.stack import events

A, B = SUSHI, CYCLE
ZIP_A, ZIP_B = zip_of({"1.in": A}), zip_of({"1.in": B})  # these take one more HEAD
UNDO = "delete the newest version"
HIDE = "add a delete marker"
SPENT = "an ETag that can never come back"


class Version(NamedTuple):
    id: str | None
    data: bytes


class Result(NamedTuple):
    text: str  # with no write id
    metadata: tuple
    is_unique: bool  # whether its bytes differ from one write to the next


class Worker(NamedTuple):
    event: str
    replies: tuple = ()
    saw: Result | str | None = None  # the result whose ETag it holds


class World(NamedTuple):
    done: int  # how many of the user's actions
    versions: tuple
    result: Result | None
    workers: tuple
    duplicates: int  # still to come


class NextCall(BaseException):
    pass


class Replay:
    def __init__(self, replies):
        self.replies = iter(replies)

    def _reply(self, *call):
        for reply in self.replies:
            if isinstance(reply, str):
                headers = {"HTTPHeaders": {"x-amz-delete-marker": "true"}}
                raise ClientError({"Error": {"Code": reply}, "ResponseMetadata": headers}, call[0])
            return reply
        raise NextCall(*call)

    def get_object(self, Bucket, Key):
        version, data = self._reply("GET")
        reply = {"VersionId": version, "ETag": hashlib.md5(data).hexdigest()}
        return reply | {"ContentLength": len(data), "Body": io.BytesIO(data)}

    def head_object(self, Bucket, Key):
        return {"ETag": "what it saw", "Metadata": dict(self._reply("HEAD").metadata)}

    def put_object(self, Body, Metadata, IfMatch=None, IfNoneMatch=None, **_):
        self._reply("PUT", Body, tuple(Metadata.items()), IfMatch, IfNoneMatch)


def act(action, number, versions, is_versioned):
    """The key's versions after the user's action, and the event that S3 sends."""
    if action is UNDO:
        return versions[:-1], "ObjectRemoved:Delete"
    if action is HIDE:
        return (*versions, None), "ObjectRemoved:DeleteMarkerCreated"
    new = Version(f"v{number}" if is_versioned else None, action)
    return (*versions, new) if is_versioned else (new,), "ObjectCreated:Put"


def serve(call, worker, world, conditional):
    """The worker with S3's reply, and the result that it wrote, if it did."""
    stored, written, saw = world.result, None, worker.saw
    match call:
        case ("GET",):
            reply = (world.versions or [None])[-1] or "NoSuchKey"
        case ("HEAD",):
            reply, saw = stored or "404", stored
        case ("PUT", new, if_match, if_none_match):
            holds = stored == saw if if_match else not (if_none_match and stored)
            reply, written = ((), new) if holds or not conditional else ("412", None)
    return Worker(worker.event, (*worker.replies, reply), saw), written


@pytest.fixture
def search(monkeypatch):
    monkeypatch.setenv("RESULTS_BUCKET", "results")
    monkeypatch.setattr(telemetry, "log_end", lambda *_: None)
    monkeypatch.setattr(telemetry.logger, "info", lambda *_, **__: None)
    monkeypatch.setattr(telemetry.logger, "error", lambda *_, **__: None)

    def run(event, replies):
        monkeypatch.setattr(clients, "s3", lambda: Replay(replies))
        try:
            handler(events.s3("key", event), None)
        except NextCall as stop:
            return stop.args
        except RuntimeError:
            return "redeliver"
        return "done"

    @cache
    def next_call(event, replies):
        call = run(event, replies)
        if call[0] != "PUT":
            return call
        text = json.dumps(json.loads(call[1]) | {"write_id": None})
        return "PUT", Result(text, call[2], run(event, replies) != call), *call[3:]

    def with_worker(others, worker):
        state = next_call(worker.event, worker.replies)
        again = {"done": (), "redeliver": (Worker(worker.event),)}.get(state, (worker,))
        return tuple(sorted(others + again, key=hash))

    def successors(world, actions, is_versioned, conditional):
        if world.done < len(actions):
            versions, event = act(actions[world.done], world.done + 1, world.versions, is_versioned)
            workers = with_worker(world.workers, Worker(event))
            yield world._replace(done=world.done + 1, versions=versions, workers=workers)
        if world.done and world.duplicates:
            workers = with_worker(world.workers, Worker("ObjectCreated:Put"))
            yield world._replace(workers=workers, duplicates=world.duplicates - 1)
        for index, worker in enumerate(world.workers):
            worker, written = serve(next_call(*worker[:2]), worker, world, conditional)
            others = world.workers[:index] + world.workers[index + 1 :]
            if written and written.is_unique:
                others = tuple(w._replace(saw=SPENT) if w.saw else w for w in others)
            yield world._replace(
                result=written or world.result, workers=with_worker(others, worker)
            )

    def stale_endings(actions, duplicates=0, is_versioned=True, conditional=True):
        """The results that can be there when all is done, and are not the current upload's."""
        seen, ahead, stale = set(), [World(0, (), None, (), duplicates)], set()
        while ahead:
            world = ahead.pop()
            following = set(successors(world, actions, is_versioned, conditional))
            if not following:
                source = world.result and json.loads(world.result.text)["source"]
                found = source and (source["version_id"], source["sha256"])
                current = world.versions[-1]
                stale |= {found} - {(current.id, hashlib.sha256(current.data).hexdigest())}
            ahead += following - seen
            seen |= following
        print(f"{len(seen):,} states")
        return stale

    return stale_endings


slow = pytest.mark.slow


@pytest.mark.parametrize(
    ("actions", "duplicates"),
    [
        pytest.param((A, B), 2, id="A B"),
        pytest.param((A, A), 1, id="A A"),
        pytest.param((A, B, A), 1, id="A B A"),
        pytest.param((A, B, UNDO), 1, id="A B, roll back"),
        pytest.param((A, HIDE, UNDO), 1, id="A, delete, undelete"),
        pytest.param((A, UNDO, B), 1, id="A, delete for good, B"),
        pytest.param((ZIP_A, ZIP_B), 1, id="two archives"),
        pytest.param((ZIP_A, B, UNDO), 1, id="an archive, B, roll back", marks=slow),
        pytest.param((A, B, A), 2, id="A B A, two duplicates", marks=slow),
        pytest.param((A, B, A, B), 0, id="A B A B", marks=slow),
        pytest.param((A, B, UNDO, B, UNDO), 0, id="two rollbacks", marks=slow),
    ],
)
def test_only_the_current_versions_result_remains(search, actions, duplicates):
    assert search(actions, duplicates) == set()


@pytest.mark.parametrize(
    ("actions", "duplicates"),
    [
        pytest.param((A, B, A), 0, id="A B A"),
        pytest.param((A, UNDO, B), 0, id="A, delete, B"),
        pytest.param((ZIP_A, ZIP_B, ZIP_A), 0, id="archives A B A", marks=slow),
        pytest.param((A, B, A), 1, id="A B A and a duplicate", marks=slow),
        pytest.param((A, B, UNDO, A), 0, id="A B, delete, A", marks=slow),
    ],
)
def test_nor_is_one_stale_without_versioning(search, actions, duplicates):
    assert search(actions, duplicates, is_versioned=False) == set()


def test_a_plain_put_leaves_stale_results(search):
    assert {version for version, _ in search((A, B, A), conditional=False)} == {"v1", "v2"}


@pytest.mark.parametrize(("actions", "is_versioned"), [((A, B, UNDO), True), ((A, B, A), False)])
def test_so_does_a_result_whose_bytes_can_come_back(search, monkeypatch, actions, is_versioned):
    monkeypatch.setattr(os, "urandom", bytes)
    assert search(actions, is_versioned=is_versioned)
