"""Every relative link in the manual leads to a file, and every anchor to a heading."""

import re
from urllib.parse import unquote, urlsplit

import pytest

from tests.support.samples import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_resolves(page):
    assert [link for link in links_in(page) if is_broken(link, page)] == []


def links_in(page):
    text = re.sub(r"`[^`\n]*`", "", without_code_blocks(page))
    return re.findall(r'(?:\]\(|\bsrc="|\bhref=")([^)"\s]+)', text)


def is_broken(link, page):
    address = urlsplit(link)
    if address.scheme:
        return False
    target = page.parent / unquote(address.path) if address.path else page
    if not target.exists():
        return True
    if address.fragment and target.suffix == ".md":
        return unquote(address.fragment) not in anchors_in(target)
    return False


def anchors_in(page):
    """Names each heading as GitHub does."""
    headings = re.findall(r"^#+ (.+)", without_code_blocks(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def without_code_blocks(page):
    text = page.read_text(encoding="utf-8")
    return re.sub(r"^ *```.*?^ *```", "", text, flags=re.DOTALL | re.MULTILINE)
