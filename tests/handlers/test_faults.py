"""Whatever goes wrong, every upload ends with its newest result or as a dead letter."""

import io
import json
import random
from collections import Counter

import pytest
from botocore.response import StreamingBody
from urllib3.exceptions import ProtocolError

from puzzledrop.operate import queues
from tests.support.samples import snake_that_eats
from tests.support.stack import events
from tests.support.stack.driver import error_reply, hooked, watching_s3


class WorkerDied(BaseException):
    """Nothing in the handler can catch it."""


class Resetting(io.BytesIO):
    def read(self, size=-1):
        if self.tell():
            raise ProtocolError("Connection reset by peer")
        return super().read(5)


class Faults:
    """Injected above botocore's own retries, so each one reaches the handler."""

    def __init__(self):
        self.counts = Counter()
        self.outage = set()
        self._calls = Counter()

    def _roll(self, *call):
        # Seeded by the call, as threads make their calls in any order.
        self._calls[call] += 1
        return random.Random(f"{call}{self._calls[call]}").random()

    def before(self, operation, key):
        roll = self._roll("before", operation, key)
        if key in self.outage:
            return error_reply(503, "ServiceUnavailable")
        if roll < (0.1 if operation == "HeadObject" else 0.05):
            self.counts["503"] += 1
            return error_reply(503, "SlowDown")
        if operation == "PutObject" and roll < 0.1:
            self.counts["409"] += 1
            return error_reply(409, "ConditionalRequestConflict")
        if operation == "PutObject" and roll < 0.12:
            self.counts["death"] += 1
            raise WorkerDied
        return None

    def after_get(self, parsed, context, **_):
        roll = self._roll("after", context["key"])
        if "Body" in parsed and roll < 0.05:
            self.counts["reset"] += 1
            data = parsed["Body"].read()
            # Half are cut off with no error: a puzzle that lacks only its last sushi.
            broken = Resetting(data) if roll < 0.025 else io.BytesIO(data[:-4])
            parsed["Body"] = StreamingBody(broken, len(data))


@pytest.mark.parametrize("uploads", [40, pytest.param(1000, marks=pytest.mark.slow)])
def test_none_is_lost_or_stale_after_redrive(paused, puzzledrop, uploads):
    rng, faults = random.Random(6), Faults()
    keys = [f"week {number}/a+b.in" for number in range(uploads * 6 // 10)]
    order = keys + rng.choices(keys, k=uploads - len(keys))
    rng.shuffle(order)
    faults.outage = set(keys[::25])
    newest, late = {}, []

    def send_events(keep):
        rng.shuffle(late)
        while len(late) > keep:
            assert not queues.send(paused.stack, [late.pop()]).refused
        paused.drain()

    def mortal(event, invoke=paused.poller.invoke):
        try:
            return invoke(event)
        except WorkerDied:
            raise RuntimeError("Runtime exited") from None

    paused.mute()
    paused.poller.invoke = mortal
    with watching_s3(faults.before) as calls, hooked("after-call.s3.GetObject", faults.after_get):
        for key in order:
            answer = rng.randint(2, 25)
            newest[key] = paused.upload(key, snake_that_eats(answer)), str(answer)
            late += [json.dumps(events.s3(key))] * rng.choice([1, 1, 2])
            if len(late) > 40:
                send_events(keep=20)
        send_events(keep=0)

        status = puzzledrop("status", "--json", "--limit=1000", "--endpoint-url", paused.url)
        dead_keys = set(json.loads(status.stdout)["dead_keys"])
        assert faults.outage <= stale(paused, newest) <= dead_keys

        faults.outage = set()
        assert puzzledrop("redrive", "--endpoint-url", paused.url).exit_code == 0
        paused.drain()

    assert (stale(paused, newest), paused.waiting(), paused.dead()) == (set(), 0, 0)
    assert faults.counts.keys() == {"503", "409", "reset", "death"}
    assert faults.counts.total() > len(calls) * 0.08
    print(f"{len(calls)} calls, faults {dict(faults.counts)}, {len(dead_keys)} dead keys")


def stale(driver, newest):
    def stored(key):
        document = driver.result(key)
        return document and (document["source"]["version_id"], document.get("answer"))

    return {key for key in newest if stored(key) != newest[key]}
