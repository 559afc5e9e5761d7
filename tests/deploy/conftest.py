"""One MiniStack for the whole run. Every command is typed in a copy of the checkout."""

import shutil
from contextlib import contextmanager
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.deploy import ministack
from tests.deploy.account import Terminal
from tests.support.samples import ROOT
from tests.support.stack.driver import eventually

_FOLDERS = ("examples", "handlers", "infra", "puzzledrop", "requirements", "solver")
_FILES = ("Makefile", "pyproject.toml", "samconfig.toml", "template.yaml")


@pytest.fixture(scope="session")
def unbuilt(tmp_path_factory):
    """A new clone, as far as deploying reads it."""
    checkout = tmp_path_factory.mktemp("clone")
    for name in _FOLDERS:
        shutil.copytree(ROOT / name, checkout / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in _FILES:
        shutil.copy(ROOT / name, checkout)
    with ministack.running(tmp_path_factory.mktemp("ministack")) as environment:
        yield Terminal(checkout, environment)


@pytest.fixture(scope="session")
def built(unbuilt, tmp_path_factory):
    terminal = _copy(unbuilt, tmp_path_factory)
    terminal.run("sam build")
    return terminal


@pytest.fixture
def admin(built, tmp_path_factory):
    """A built checkout, and an account without a stack."""
    with _removing_stacks(_copy(built, tmp_path_factory)) as terminal:
        yield terminal


@pytest.fixture(scope="module")
def newcomer(unbuilt, tmp_path_factory):
    with _removing_stacks(_copy(unbuilt, tmp_path_factory)) as terminal:
        yield terminal


@pytest.fixture
def page(unbuilt):
    """The browser uses the function URL's real name, which leads to MiniStack and nowhere else."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "there is no chromium on PATH"
    emulator = urlsplit(unbuilt.environment["AWS_ENDPOINT_URL"]).netloc
    hosts = f"MAP *.on.aws {emulator}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        options = [f"--host-resolver-rules={hosts}", "--no-proxy-server"]
        browser = playwright.chromium.launch(executable_path=chromium, args=options)
        yield browser.new_page(ignore_https_errors=True)


def _copy(terminal, tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    shutil.copytree(terminal.checkout, folder, dirs_exist_ok=True)
    return replace(terminal, checkout=folder)


@contextmanager
def _removing_stacks(terminal):
    """The manual's commands name the stack, so each test needs the name to be free."""
    cloudformation = terminal.client("cloudformation")

    def ours():
        names = [stack["StackName"] for stack in cloudformation.describe_stacks()["Stacks"]]
        return [name for name in names if name.startswith("puzzledrop")]

    yield terminal
    for name in ours():
        terminal.detach_policies(name)
        cloudformation.delete_stack(StackName=name)
    eventually(lambda: not ours())
