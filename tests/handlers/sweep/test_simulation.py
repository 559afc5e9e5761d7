"""No seeded history breaks a promise of the sweep's. `simulation.py` states them."""

import pytest

from tests.handlers.sweep.simulation import simulate


@pytest.mark.parametrize("seed", range(5))
def test_a_few_histories(seed):
    simulate(seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5, 305))
def test_hundreds_of_histories(seed):
    simulate(seed)
