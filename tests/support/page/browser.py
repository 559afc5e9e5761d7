"""Chromium, which can reach nothing but this machine."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        rules = "MAP host.docker.internal 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        offline = [f"--host-resolver-rules={rules}"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=offline)
