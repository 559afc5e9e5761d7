import gc
import os
import socket
from unittest.mock import patch

import pytest
from click.testing import CliRunner

from puzzledrop.cli import main
from puzzledrop.local import dummy_environment
from puzzledrop.local.storage import locations
from puzzledrop.stack.access import local_stack
from tests.support.page.browser import chromium
from tests.support.puzzles.packages import Packages
from tests.support.stack import copied_stack, direct_requests, sharing
from tests.support.stack.driver import Driver


@pytest.fixture(autouse=True, scope="session")
def _no_aws_account():
    with patch.dict(os.environ, dummy_environment(), clear=True):
        yield


@pytest.fixture(autouse=True)
def _no_settings_from_earlier_tests():
    with patch("boto3.DEFAULT_SESSION", None):
        yield


@pytest.fixture(autouse=True, scope="session")
def _no_serve_of_the_users():
    """Points the default port at one of our own, on which nothing listens."""
    main.commands["serve"]  # loaded first, or its help would keep the patched default
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with patch.object(local_stack, "DEFAULT_PORT", unused.getsockname()[1]):
            yield


@pytest.fixture(autouse=True, scope="session")
def _no_data_of_the_users(_no_aws_account, tmp_path_factory):
    """Moves the user's data folder, for this process and for each that it starts."""
    folder = tmp_path_factory.mktemp("user-data")
    names = ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")
    with patch.dict(os.environ, dict.fromkeys(names, str(folder))):
        assert locations.default_folder(4566).is_relative_to(folder)
        yield


@pytest.fixture(autouse=True, scope="session")
def _quick_setup():
    with sharing.slow_parts_made_once():
        yield


@pytest.fixture
def short_cuts():
    """Saves the `paused` stack most of its HTTP. The tests of the server itself replace this."""
    with direct_requests.past_the_sockets(), copied_stack.without_requests():
        yield


@pytest.fixture
def paused(short_cuts):
    """The embedded stack, which delivers messages only when the test says so."""
    with sharing.stack_on_the_same_ports(trigger=False) as local:
        local.poller.retry_seconds = 0
        yield Driver(local)


@pytest.fixture
def live():
    """The embedded stack as users run it."""
    with sharing.stack_on_the_same_ports() as local:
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


@pytest.fixture
def packages(tmp_path_factory, monkeypatch):
    """Installs packages of puzzle types, in a folder on the path."""
    installed = Packages(tmp_path_factory.mktemp("site"))
    monkeypatch.syspath_prepend(installed.folder)
    yield installed
    for name in installed.names:
        installed.remove(name)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def pytest_configure():
    # The collector would otherwise look through all of moto and botocore again and again.
    gc.set_threshold(50_000)
    gc.freeze()


def pytest_collection_finish():
    gc.freeze()


def pytest_itemcollected(item):
    if "browser" in item.fixturenames:
        item.add_marker(pytest.mark.slow)
