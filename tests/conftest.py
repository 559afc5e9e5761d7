import os
from unittest.mock import patch

import pytest
from click.testing import CliRunner

from puzzledrop.cli import main
from puzzledrop.local import embedded
from puzzledrop.local.environment import dummy_environment
from tests.support.browser import chromium
from tests.support.driver import Driver


@pytest.fixture(autouse=True, scope="session")
def _no_aws_account():
    with patch.dict(os.environ, dummy_environment(), clear=True):
        yield


@pytest.fixture(autouse=True)
def _no_settings_from_earlier_tests():
    with patch("boto3.DEFAULT_SESSION", None):
        yield


@pytest.fixture
def paused():
    """The embedded stack, which delivers messages only when the test says so."""
    with embedded.start(trigger=False) as local:
        local.poller.retry_seconds = 0
        yield Driver(local)


@pytest.fixture
def live():
    """The embedded stack as users run it."""
    with embedded.start() as local:
        yield Driver(local)


@pytest.fixture
def puzzledrop(tmp_path, monkeypatch):
    """Runs the command in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, **options):
        return CliRunner().invoke(
            main, list(map(str, arguments)), catch_exceptions=False, **options
        )

    return run


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def pytest_itemcollected(item):
    if "browser" in item.fixturenames:
        item.add_marker(pytest.mark.slow)
