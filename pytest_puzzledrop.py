"""The pytest plug-in, which gives the fixture `puzzle_stack`.

pytest loads it in every project that has puzzledrop installed. So it stands outside the package,
whose import takes time and claims the name `solver`, and imports that only for a test that asks.
"""

from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from puzzledrop import Client
    from puzzledrop.testing import SharedStack


@pytest.fixture
def puzzle_stack(_shared_puzzle_stack: "SharedStack") -> Iterator["Client"]:
    """A puzzledrop Client on empty local buckets. boto3 and subprocesses reach them, not AWS."""
    with _shared_puzzle_stack.for_one_test() as client:
        yield client


@pytest.fixture(scope="session")
def _shared_puzzle_stack() -> Iterator["SharedStack"]:
    from puzzledrop.testing import SharedStack

    with closing(SharedStack()) as stack:
        yield stack
