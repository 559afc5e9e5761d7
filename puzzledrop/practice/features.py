"""A puzzle type may lack any of its optional features."""

from typing import TypeVar

from solver.model import NotOffered

Feature = TypeVar("Feature")


def offered(feature: Feature | None, what: str, puzzle: str) -> Feature:
    """Returns the feature, or raises NotOffered if this puzzle type lacks it."""
    if feature is None:
        raise NotOffered(f"There are no {what} of {puzzle} puzzles.")
    return feature
