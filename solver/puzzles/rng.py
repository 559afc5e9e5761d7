"""Random numbers for the generators. One seed gives the same ones on every Python."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

Item = TypeVar("Item")


class Rng:
    def __init__(self, seed: str) -> None:
        # Python promises the same sequence only of `random()`, not of `choice` or `shuffle`.
        self._random = Random(seed).random

    def chance(self, probability: float) -> bool:
        return self._random() < probability

    def between(self, least: int, most: int) -> int:
        return least + int(self._random() * (most - least + 1))

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self._random() * len(items))]
