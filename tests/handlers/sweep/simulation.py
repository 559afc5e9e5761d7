"""Searches for a history in which the sweep breaks one of its three promises.

1. Each key is answered within the rounds that the manual states, or an alarm is raised and
   `status` says what to do. An alarm needs a cause.
2. Nothing is queued for ever.
3. No round passes its bound on cost.

The limits are scaled down, so that a bucket of a hundred keys is a large one.
"""

import heapq
import random
from collections import Counter
from contextlib import ExitStack
from itertools import count
from unittest.mock import patch

from puzzledrop.store import result_key
from tests.handlers.sweep.model import BEGAN, DAY, HOUR, MINUTE, Aws, Killed

PAGE, UPLOADS, LISTINGS, SPOT_CHECKS, REMEMBERED = 5, 40, 30, 10, 12
LIMITS = {
    "handlers.sweep.rounds.MOST_UPLOADS": UPLOADS,
    "handlers.sweep.rounds.MOST_LISTINGS": LISTINGS,
    "handlers.sweep.selection.MOST_LOOKS": SPOT_CHECKS,
    "handlers.sweep.spot_checks.SPOT_CHECKS": SPOT_CHECKS,
    "handlers.sweep.memory.MOST_REMEMBERED": REMEMBERED,
}
BUSY_HOURS = 12
MOST_TRIES = 3
IN_PARTS = '"0-2"'
TROUBLES = ("skew", "deaths", "gaps", "growth", "burst", "damage", "dead letters", "old files")


class Broken(AssertionError):
    pass


def simulate(seed):
    with ExitStack() as patches:
        for name, limit in LIMITS.items():
            patches.enter_context(patch(name, limit))
        History(seed).run()


class History:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.aws = Aws(page_size=PAGE)
        self.troubles = {trouble for trouble in TROUBLES if rng.random() < 0.25}
        self.keys = [f"{rng.choice('az')}{n}" for n in range(rng.choice([3, 8, 30, 60]))]
        self.agenda = []
        self.order = count()
        self.log = {}  # what was done to each key
        self.lost = set()  # a key loses no second event before it has been answered
        self.left_alone = set()  # or a later change would often hide the loss
        self.unsolvable = set()
        self.waiting = Counter()  # the rounds since a key changed
        self.tries = Counter()

    def run(self):
        self._fill_the_buckets()
        for hour in count():
            if hour < BUSY_HOURS:
                self._plan_changes()
            if "growth" in self.troubles:
                self._grow(hour)
            if "burst" in self.troubles and hour == 1:
                self._burst()
            self._pass_an_hour()
            is_alarmed = self._sweep(is_busy=hour < BUSY_HOURS)
            self._check_answers(is_alarmed)
            if hour > BUSY_HOURS + 5 and (is_alarmed or not self._owed()):
                return

    def _fill_the_buckets(self):
        if "old files" in self.troubles:
            for key in self.keys:
                self.aws.upload(key, BEGAN - DAY)
                self.aws.answer(key, BEGAN - DAY)
                self.log[key] = ["older than the stack"]
        if "dead letters" in self.troubles:
            self.unsolvable = set(self.rng.sample(self.keys, 2))
        if "gaps" in self.troubles:
            for key in self.rng.sample(self.keys, 2):
                for number in range(self.rng.randint(1, 3 * PAGE)):
                    self.aws.versions[f"{key} {number}"] = []
                    self.aws.results[f"{key}.jso{number}"] = None

    def _plan_changes(self):
        for _ in range(self.rng.randint(0, 4)):
            busy_keys = [key for key in self.keys if key not in self.left_alone][:4]
            key = self.rng.choice(busy_keys or self.keys)
            delay = self.rng.choice([self.rng.uniform(0, HOUR), HOUR + self.rng.uniform(-90, 90)])
            for _ in range(self.rng.randint(1, 3)):
                self._later(delay, self._change, key)
                delay += self.rng.choice([0.2, 30, 10 * MINUTE])

    def _change(self, key):
        if key not in self.left_alone:
            self.rng.choice([self._upload, self._roll_back] * 2 + [self._delete])(key)

    def _grow(self, hour):
        for number in range(UPLOADS + 1):
            key = f"m{hour:03}-{number:03}"
            if number:
                self.aws.upload(key, self.aws.now + number)
                self.aws.answer(key, self.aws.now + number)
            else:
                self._later(0, self._upload, key)

    def _burst(self):
        """More large uploads than the sweep can remember wait in the queue when a round comes."""
        for number in range(REMEMBERED + 2):
            self.aws.upload(f"burst {number}", etag=IN_PARTS)
            self._later(HOUR + MINUTE, self._solve, f"burst {number}")

    def _upload(self, key):
        """S3 dates an upload at its start."""
        if self.rng.random() < 0.2:
            took, more = self.rng.uniform(0, 5 * HOUR), {"etag": IN_PARTS}
        else:
            took, more = self.rng.choice([0, 0, 45, 45, 10 * MINUTE]), {}
        self.aws.upload(key, max(self.aws.now - took, BEGAN), **more)
        self._changed(key, f"upload of {took:.0f} s")

    def _roll_back(self, key):
        """If the newest version is a delete marker, this undeletes."""
        if len(self.aws.versions.get(key, [])) > 1:
            removed = self.aws.versions[key].pop(0)
            self._changed(key, "undelete" if removed.is_delete_marker else "rollback")

    def _delete(self, key):
        if self.aws.current(key):
            self.aws.upload(key, is_delete_marker=True)
            self._changed(key, "delete", has_event=False)

    def _changed(self, key, how, has_event=True):
        self.waiting[key] = 0
        self.tries[key] = 0
        if has_event and key not in self.lost and self.rng.random() < 0.4:
            self.lost.add(key)
            if self.rng.random() < 0.4:
                self.left_alone.add(key)
            how += ", LOST"
        elif has_event:
            for _ in range(self.rng.choice([1, 1, 2])):
                self._deliver(key)
        self.log.setdefault(key, []).append(f"{(self.aws.now - BEGAN - 100) / HOUR:.3f} h: {how}")

    def _deliver(self, key):
        self._later(self.rng.choice([1, 1, 2 * MINUTE, 20 * MINUTE]), self._solve, key)

    def _solve(self, key):
        if self.aws.is_unanswered(key) and key not in self.unsolvable:
            self.aws.answer(key)
            self.lost.discard(key)

    def _later(self, delay, action, key):
        heapq.heappush(self.agenda, (self.aws.now + delay, next(self.order), action, key))

    def _pass_an_hour(self):
        end = self.aws.now + HOUR
        while self.agenda and self.agenda[0][0] <= end:
            self.aws.now, _, action, key = heapq.heappop(self.agenda)
            action(key)
        self.aws.now = end

    def _sweep(self, is_busy):
        """Runs a round, and says whether an alarm and `status` now ask for a backfill."""
        aws, rng = self.aws, self.rng
        dies = "deaths" in self.troubles and rng.random() < 0.2
        aws.most_requests = rng.randint(0, 8) if dies else 10 * LISTINGS
        can_be_damaged = "damage" in self.troubles and is_busy and aws.record and not dies
        is_damaged = can_be_damaged and rng.random() < 0.1
        if is_damaged:
            aws.record = aws.record[: rng.randrange(len(aws.record))]
            self.tries.clear()

        error = aws.sweep(skew=rng.uniform(-120, 120) if "skew" in self.troubles else 0)
        for key in aws.queued:
            self._deliver(key)
        self._check_cost()
        if isinstance(error, Killed):
            return False  # it counts as no round
        self.waiting.update(self.waiting.keys())
        self._check_repeats()
        if error:
            self._check_alarm(error, is_damaged)
        if error and is_damaged:
            self._backfill()
        return bool(error) and not is_damaged

    def _backfill(self):
        for key in self._owed():
            self._solve(key)

    def _check_cost(self):
        made = Counter(self.aws.requests)
        if made["LIST"] > LISTINGS or made["HEAD"] > 2 * SPOT_CHECKS:
            raise Broken(f"A round cost too much: {made}. {self.troubles}")

    def _check_repeats(self):
        self.tries.update(self.aws.queued)
        for key in self.aws.queued:
            if self.tries[key] > MOST_TRIES:
                raise Broken(f"It is queued again and again: {self._story(key)}")

    def _check_alarm(self, error, is_damaged):
        if not isinstance(error, RuntimeError):
            raise Broken(f"A round failed: {error!r}. {self.troubles}")
        if not is_damaged and "growth" not in self.troubles:
            raise Broken(f"A false alarm: {error} {self.troubles}")
        finding = self.aws.status()
        if finding.state != "attention" or "puzzledrop backfill" not in finding.sentence:
            raise Broken(f"`status` does not explain the alarm: {finding}")

    def _check_answers(self, is_alarmed):
        objects = sum(len(versions) or 1 for versions in self.aws.versions.values())
        objects += len(self.aws.results)
        if "growth" in self.troubles:  # a bound that grows with the bucket would never be met
            objects = min(objects, 10 * UPLOADS)
        most_rounds = 4 + objects / (SPOT_CHECKS / 2)
        for key in self._owed():
            if self.waiting[key] > most_rounds and not is_alarmed:
                state = "stale" if self.aws.results.get(result_key(key)) else "missing"
                raise Broken(f"It stays {state}, with no alarm: {self._story(key)}")

    def _owed(self):
        solvable = self.waiting.keys() - self.unsolvable
        return sorted(key for key in solvable if self.aws.is_unanswered(key))

    def _story(self, key):
        return f"{key}: {self.log.get(key)}. {self.troubles}"
