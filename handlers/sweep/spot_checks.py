"""Gives each result its turn to be checked, since a rollback leaves no trace in a listing.

A key's digest is its place on a ring. Each round checks those of its keys that come next after
`turn`, and a pass moves `turn` on only as far as all of its rounds got. So no key is skipped,
however the bucket grows or shrinks.
"""

import heapq
from collections.abc import Iterable

from handlers.sweep.memory import digest_of
from puzzledrop.store import Pair

SPOT_CHECKS = 1000  # in a round
RING = 16**16


class SpotChecks:
    def __init__(self, turn: int) -> None:
        self._turn = turn
        self._nearest: list[tuple[int, Pair]] = []  # one more than will be checked

    def offer(self, pairs: Iterable[Pair]) -> None:
        offered = [(self._distance_to(pair), pair) for pair in pairs]
        self._nearest = heapq.nsmallest(
            SPOT_CHECKS + 1, self._nearest + offered, key=lambda item: item[0]
        )

    @property
    def chosen(self) -> list[Pair]:
        return [pair for _, pair in self._nearest[:SPOT_CHECKS]]

    @property
    def reach(self) -> int:
        """How far beyond `turn` every offered key is among the chosen."""
        if len(self._nearest) <= SPOT_CHECKS:
            return RING
        distance, _ = self._nearest[-1]
        return distance

    def _distance_to(self, pair: Pair) -> int:
        return (int(digest_of(pair.upload.key), 16) - self._turn) % RING
