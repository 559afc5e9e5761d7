"""A puzzle type may lack any of its optional features."""

from typing import TypeVar

from solver.model import NotOffered

Feature = TypeVar("Feature")


def offered(feature: Feature | None, what: str, puzzle: str) -> Feature:
    if feature is None:
        raise NotOffered(f"There are no {what} of {puzzle} puzzles.")
    return feature
