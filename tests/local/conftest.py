import pytest


@pytest.fixture
def short_cuts():
    """These tests are about the server, so they take none."""
