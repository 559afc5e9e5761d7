import pytest


@pytest.fixture
def operate(paused, puzzledrop):
    return lambda *arguments: puzzledrop(*arguments, "--endpoint-url", paused.url)
