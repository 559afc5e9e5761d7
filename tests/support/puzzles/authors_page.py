"""Follows a page for the authors of puzzle types as a reader would.

A block is a file if the sentence before it ends with the file's name and a colon. A `diff` block
changes that file. An `sh` block is typed, and a `console` block must also print what it shows.
"""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.support import manual
from tests.support.samples import PENGUIN_PACKAGE

SHORT_WAY = manual.text("own-puzzle")
PENGUIN = (
    manual.text("puzzle-features")
    + manual.text("practice").partition("## Hard cases for your own puzzle")[2]
    + manual.text("class").partition("## An exercise on your own puzzle")[2]
)


@dataclass(frozen=True)
class Block:
    file: str
    language: str
    text: str


def blocks(page, until=None):
    pattern = r"(?ms)(?:`([^`\s]+)`:\n\n)?^```(\w+)\n(.*?)^```"
    found = []
    for fields in re.findall(pattern, page):
        found.append(Block(*fields))
        if until and until in found[-1].text:
            break
    return found


def save(block, folder):
    path = folder / block.file
    path.parent.mkdir(parents=True, exist_ok=True)
    if block.language != "diff":
        path.write_text(block.text, encoding="utf-8")
        return
    text = path.read_text(encoding="utf-8")
    for hunk in block.text.split("@@\n"):
        lines = hunk.splitlines(keepends=True)
        before = "".join(line[1:] for line in lines if line[0] != "+")
        after = "".join(line[1:] for line in lines if line[0] != "-")
        assert text.count(before) == 1, before
        text = text.replace(before, after)
    path.write_text(text, encoding="utf-8")


def assert_is_the_example(folder):
    sources = [*PENGUIN_PACKAGE.glob("hungry_penguin/*.py"), PENGUIN_PACKAGE / "pyproject.toml"]
    for source in sources:
        typed = folder / source.relative_to(PENGUIN_PACKAGE)
        assert typed.read_text(encoding="utf-8") == source.read_text(encoding="utf-8")


@dataclass
class Author:
    folder: Path
    variables: dict

    def follow(self, block):
        if block.file:
            save(block, self.folder)
        elif block.language == "sh":
            last_folder = self.run(f"{block.text}pwd").splitlines()[-1]
            self.folder = Path(last_folder)
        else:
            for command, shown in re.findall(r"(?ms)^\$ (.*?)\n(.*?)(?=^\$ |\Z)", block.text):
                assert self.run(f"{command} 2>&1 || true").strip() == shown.strip()

    def run(self, script):
        return subprocess.check_output(
            ["bash", "-ec", script], cwd=self.folder, env=self.variables, text=True, timeout=300
        )
