import pytest

from puzzledrop.stack import Deadline


@pytest.fixture
def operate(paused, puzzledrop):
    return lambda *arguments: puzzledrop(*arguments, "--endpoint-url", paused.url)


@pytest.fixture
def between_polls(monkeypatch):
    """The next wait takes one of these steps in place of each pause. It must end soon after."""

    def take(*steps):
        def polls(deadline):
            yield
            for step in steps:
                step()
                yield
            yield
            pytest.fail("It is still waiting.")

        monkeypatch.setattr(Deadline, "polls", polls)

    return take
