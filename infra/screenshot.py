"""`make pictures`: the manual's screenshot of the drop page. Needs chromium on PATH."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from puzzledrop.classroom import invitations
from puzzledrop.local import start_stack

ROOT = Path(__file__).parents[1]

with start_stack() as local, sync_playwright() as playwright:
    offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline)
    page = browser.new_page(viewport={"width": 700, "height": 520})
    page.goto(f"{local.page_url}#{invitations.create_invitation(local.stack, 'class-7b', days=7)}")
    page.get_by_label("Your answer").fill("7 7 24")
    page.set_input_files("#files", ROOT / "examples/snake-sample.in")
    page.get_by_role("slider").fill("17")
    page.locator(".drop").screenshot(path=ROOT / "docs/add-ons/drop-page.png")
