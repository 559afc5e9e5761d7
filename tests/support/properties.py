"""How many random cases a property test tries."""

import pytest


def random_cases(count):
    """Gives the test its `cases`: a quarter of them in `make test`, and all in `make test-slow`."""
    return pytest.mark.parametrize(
        "cases", [count // 4, pytest.param(count, marks=pytest.mark.slow)]
    )
