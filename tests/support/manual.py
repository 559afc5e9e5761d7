"""The manual's own commands, so that what is tested is what people copy."""

import re

from tests.support.samples import ROOT


def text(page):
    (path,) = [*ROOT.glob(f"{page}.md"), *ROOT.glob(f"docs/*/{page}.md")]
    return path.read_text(encoding="utf-8")


def block(page, containing, **names):
    """The first code block that has this text, with real names in place of its placeholders."""
    blocks = re.findall(r"^```\w+\n(.*?)^```", text(page), re.DOTALL | re.MULTILINE)
    found = next((each for each in blocks if containing in each), None)
    assert found, f"no code block in {page}.md has {containing!r}"
    names = {"REGION": "us-east-1"} | names
    return re.sub(r"\b[A-Z_]+\b", lambda word: names.get(word[0], word[0]), found)


def session(page, containing):
    """The commands of the console block that has this text, and what it shows that they print."""
    lines = block(page, containing).splitlines(keepends=True)
    commands = [line[2:].strip() for line in lines if line.startswith("$ ")]
    return commands, "".join(line for line in lines if not line.startswith("$ "))


def row_names(page):
    """What the page's tables have a row for."""
    return set(re.findall(r"^\| `(\w+)` \|", text(page), re.MULTILINE))
