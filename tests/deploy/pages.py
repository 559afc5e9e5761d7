"""What tests do on the deployed drop page."""

import re

from playwright.sync_api import expect

PATIENCE = 60_000


def link_in(output):
    return re.search(r"https://\S+", output)[0]


def drop(page, files):
    expect(page.locator("#files")).to_be_enabled(timeout=PATIENCE)
    page.set_input_files(
        "#files",
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()],
    )


def await_state(page, name, state):
    item = page.locator("#drops li.drop", has_text=name)
    expect(item).to_have_attribute("data-state", state, timeout=PATIENCE)
    return item
