"""Installs scratch packages of puzzle types, as pip would lay them out."""

import shutil
import sys
from pathlib import Path
from textwrap import dedent

from solver.puzzles import registry

# The example of release 0.3.0's manual, word for word.
MAZE_MODULE = """
from solver.model import Details, PuzzleError
from solver.puzzles.puzzle_type import Confidence, PuzzleType
from solver.reading.text import Text


def confidence(text: Text) -> Confidence:
    return Confidence.STRONG if text.source.startswith("###") else Confidence.NONE


def solve(text: Text) -> tuple[str, Details, list[str]]:
    if "S" not in text.source or "E" not in text.source:
        raise PuzzleError("no_way", "A maze needs a start S and an end E.")
    return str(text.source.count(".")), {"rows": len(text.source.split())}, []


PUZZLE = PuzzleType("maze", "a maze (rows of # . S E)", confidence, solve, extensions=(".maze",))
"""
MAZE = b"#####\n#S.E#\n#####\n"

MARKUP = "<img src=x onerror=alert(1)>"
# It has every feature. A file is `lane` and a row of dots, which is walked from left to right.
LANE_MODULE = f"""
from solver import Confidence, Layer, Picture, PuzzleType

def length(text):
    return text.source.count(".")

def confidence(text):
    return Confidence.STRONG if text.source.startswith("lane") else Confidence.NONE

def solve(text):
    parity = "odd" if length(text) % 2 else "even"
    return parity, dict(parity=parity, length=length(text)), []

def draw(text, step, part):
    way = Layer("way", "{MARKUP}", [(x, 0) for x in range(length(text))])
    return Picture(length(text), 1, lambda cell: "<", [way], (0, 0), ["{MARKUP}"]), []

def trace(text, part):
    yield "pace", "row", "column", "left"
    for move in range(length(text)):
        yield move, 1, move + 1, length(text) - move - 1

PUZZLE = PuzzleType(
    "lane", "a lane", confidence, solve,
    value=r"odd|even|[0-9]+", parts=("parity", "length"),
    draw=draw, trace=trace, jumps=lambda rows, part: dict([("{MARKUP}", [1])]),
    hard_cases=lambda rng: iter([("one", b"lane ."), ("two", b"lane ..")]),
    random_case=lambda rng: b"lane " + b"." * rng.between(3, 90),
    title="Lane {MARKUP}", rules=("Count `<b>` $script.", "{MARKUP}"), example='lane "\\n...',
)
"""
LANE = b"lane ...\n"

# A file such as `do hang` says what `solve` does, and `look hang` what `confidence` does.
UNRULY_MODULE = """
import itertools, os, signal, time
from solver import Confidence, PuzzleType

def hang():
    print("hanging", flush=True)
    sum(itertools.repeat(0))  # one call into C, which no signal handler or thread interrupts

def eat():
    eaten = [b"x" * (10 << 20) for _ in range(300) if not time.sleep(0.005)]

ACTS = dict(
    hang=hang, eat=eat, nothing=lambda: None, print=lambda: print("noise"),
    crash=lambda: os.kill(os.getpid(), signal.SIGSEGV),
)

def confidence(text):
    if text.source.startswith("look "):
        ACTS[text.source.split()[1]]()
    return Confidence.STRONG if text.source.startswith("do ") else Confidence.NONE

def solve(text):
    ACTS[text.source.split()[1]]()
    return "7", dict(pid=os.getpid()), []

PUZZLE = PuzzleType("unruly", "an order", confidence, solve, extensions=(".order",))
"""


def changed(module, fields):
    """Gives the module's text with some of its type's fields replaced."""
    imports = "import sys\nfrom dataclasses import replace\nfrom solver import *"
    return f"{module}\n{imports}\nPUZZLE = replace(PUZZLE, {fields})\n"


class Packages:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.names = set()

    def install(self, name: str, source: str, version: str = "1.0") -> Path:
        self.remove(name)
        self.names.add(name)
        (self.folder / f"scratch_{name}.py").write_text(dedent(source), encoding="utf-8")
        info = self.folder / f"scratch_{name}-{version}.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: scratch-{name}\nVersion: {version}\n")
        entry = f"[puzzledrop.puzzles]\n{name} = scratch_{name}:PUZZLE\n"
        (info / "entry_points.txt").write_text(entry)
        return info

    def remove(self, name):
        for info in self.folder.glob(f"scratch_{name}-*.dist-info"):
            shutil.rmtree(info)
        shutil.rmtree(self.folder / "__pycache__", ignore_errors=True)
        sys.modules.pop(f"scratch_{name}", None)
        sys.path_importer_cache.pop(str(self.folder), None)
        registry.forget_packages()
