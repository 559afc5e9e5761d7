"""Uploads as people really pack them, each with the outcome of every puzzle in it."""

import gzip
import sys

from tests.support.files.odd_archives import as_v7, raw_tar, raw_zip, unicode_path
from tests.support.files.packers import as_zip
from tests.support.samples import SAMURAI, SUSHI

PAIR = [(b"1.in", SUSHI), (b"1.ans", b"sushi\n")]
SNAKE = b">>>>^^<<\n\n2,0\n4,0\n4,2\n"
LATIN = {"å.in": SUSHI, "å.ans": b"sushi", "ö.in": SAMURAI, "ö.ans": b"samuraj"}
_CYRILLIC = "карта.in".encode("cp866")


def _encoded(files, encoding):
    return [(name.encode(encoding), data) for name, data in files.items()]


# A file that is no archive has the name "".
UPLOADS = {
    "dot-out.zip": (as_zip({"1.in": SUSHI, "1.out": b"cykel"}), {"1.in": "wrong"}),
    "polygon.zip": (as_zip({"tests/01": SUSHI, "tests/01.a": b"cykel"}), {"tests/01": "wrong"}),
    "two-folders.zip": (
        as_zip({"input/input0.txt": SUSHI, "output/output0.txt": b"cykel"}),
        {"input/input0.txt": "wrong"},
    ),
    "answers-in-words.zip": (
        as_zip({"1.in": SNAKE, "1.ans": b"Part 1: 2\nPart 2: 4\n"}),
        {"1.in": "correct"},
    ),
    "class-export.zip": (
        as_zip({"a/work.zip": raw_zip(PAIR), "b/1.in": SUSHI, "b/1.ans": b"cykel"}),
        {"a/work.zip/1.in": "correct", "b/1.in": "wrong"},
    ),
    "shift-jis.zip": (
        raw_zip(PAIR + _encoded({"表.in": SUSHI, "表.ans": b"cykel"}, "cp932")),
        {"1.in": "correct", "ò\\.in": "wrong"},
    ),
    "latin-1.tar": (
        raw_tar(_encoded(LATIN, "latin-1")),
        {r"\xe5.in": "correct", r"\xf6.in": "correct"},
    ),
    "unicode-path.zip": (
        raw_zip([(_CYRILLIC, SUSHI, unicode_path(_CYRILLIC, "карта.in"))]),
        {"карта.in" if sys.version_info >= (3, 12) else _CYRILLIC.decode("cp437"): "sushi"},
    ),
    "appended.tar": (
        raw_tar([(b"1.in", SAMURAI), (b"1.ans", b"samuraj"), *PAIR]),
        {"1.in": "correct"},
    ),
    "split-mark.zip": (raw_zip(PAIR, front=b"PK\7\x08"), {"1.in": "correct"}),
    "self-extracting.zip": (raw_zip(PAIR, front=b"#!/bin/sh\n"), {"1.in": "correct"}),
    "with-a-comment.sh": (
        raw_zip(PAIR, front=b"#!/bin/sh\n")[:-2] + b"\2\0hi",
        {"1.in": "correct"},
    ),
    "v7.tar": (as_v7(raw_tar(PAIR)), {"1.in": "correct"}),
    "code-page-437.zip": (raw_zip([(b"\x86.in", SUSHI)]), {"å.in": "sushi"}),
    "macos.zip": (raw_zip([("å.in".encode(), SUSHI)]), {"å.in": "sushi"}),
    "an-escape-in-a-name.tar": (
        raw_tar([(b"\xe5.in", SUSHI), (rb"\xe5.in", SAMURAI)]),
        {r"\xe5.in": "sushi", r"\x5cxe5.in": "samuraj"},
    ),
    "windows-folders.zip": (
        raw_zip([(b"a\\", b""), (b"a\\1.in", SUSHI), (b"a\\1.ans", b"sushi")]),
        {"a/1.in": "correct"},
    ),
    "gzipped-members.zip": (
        as_zip({"1.in.gz": gzip.compress(SUSHI), "1.ans.gz": gzip.compress(b"cykel")}),
        {"1.in.gz": "wrong"},
    ),
    "bad-inner-archives.zip": (
        as_zip({"a.rar": b"Rar!\x1a\7\0", "b.zip": raw_zip(PAIR)[:60], "c.in": SUSHI}),
        {"a.rar": "not_text", "b.zip": "bad_archive", "c.in": "sushi"},
    ),
    "map.in.gz": (gzip.compress(SUSHI, mtime=0), {"": "sushi"}),
    "cut-off.in.gz": (gzip.compress(SUSHI, mtime=0)[:-6], {"": "bad_archive"}),
    "letters.in": (b"AABB\nABBB\nAAAB\n", {"": "unknown_puzzle"}),
}
TYPOS = {
    "space-for-a-move.in": (b">>>>^ <<\n\n2,0\n4,0\n4,2\n", "Line 1, column 6"),
    "lone-small-b.in": (b"2\n3\n>bv\nB<A\n", "Line 3, column 2"),
    "leading-zero.in": (b">>>>^^<<\n\n2,0\n4,01\n4,2\n", "Line 4, column 3"),
}
# A puzzle's name and its answer's.
LAYOUTS = [
    "{}.in {}.out",
    "{}.IN {}.Ans",
    "tests/0{} tests/0{}.a",
    "input0{}.txt output0{}.txt",
    "in/{}.txt out/{}.txt",
    "Inputs/Test{}.txt answers/test{}.TXT",
    "{}.in expected/{}.out",
    "task.in.{}a task.out.{}a",
    "map_input_{}.txt map_expected_output_{}.txt",
    "sampleIn{}.txt sampleOut{}.txt",
    "day{}.txt day{}-answer.txt",
    "{}.in.txt {}.ans.txt",
    "{}.in {}.out.txt",
    "{}.txt {}.txt.sol",
    "test{}/input.txt test{}/output.txt",
    "00{}.dat 00{}.ans",
    "I.{} O.{}",
    "tests/{}.in answers/{}.ans",
    "stdin{}.txt stdout{}.txt",
    "a{}.in a{}.expected",
    "way-out-{}.txt way-out-{}.ans",
    "solutions/{}.txt solutions/{}.ok",
    "å{}.in a\u030a{}.out",
]

# For the snake of 7, 7 and 18.
ANSWERS = [
    ("7,7,18", "correct"),
    ("[7, 7, 18]", "correct"),
    ("7; 7; 18.", "correct"),
    ("Part 1: 7\r\nPart 2: 7\r\nPart 3: 18", "correct"),
    ("part3=18, part1=7", "correct"),
    ("Part Three - 18", "correct"),
    ('{"part1": 7, "part2": "7"}', "correct"),
    ("Answer: 7", "correct"),
    ("The answer for part 3 is 18", "unchecked"),
    ("Part 3: 7", "wrong"),
    ("Part 1: 7\nPart 1: 7", "correct"),
    ("Part 1: 7\nPart 2:\nPart 3:", "unchecked"),
    ("Day 7\n**Part I** -> 7 (12 ms)\nAnswer 3: 18", "correct"),
    ("1. 7\n2. 7\n3. 18", "correct"),
    ("Sushi eaten: 7", "correct"),
    ("Part 1:", "unchecked"),
    ("8\nPart 2: 7", "unchecked"),
    ("Sushi eaten 99\nPart 2: 7", "unchecked"),
    ("Teil 1: 99\nPart 2: 7", "wrong"),
    ("-5\nPart 2: 7", "unchecked"),
    ("Part 1:\nPart 2: 7", "unchecked"),
    ("My snake\nPart 2: 7", "correct"),
    ("1. 8\n2. 7", "wrong"),
    ("Part 4: 7", "unchecked"),
    ("Part 1: -7", "wrong"),
    ("7.7", "wrong"),
    ("not 7", "unchecked"),
    (",", "unchecked"),
    ("Part 01: 7\nPart 02: 7", "correct"),
    ("\x1b[1;32mPart 1:\x1b[0m \x1b[1m7\x1b[0m", "correct"),
    ("Part 1: 7 in 4ms\nPart 2: 7 in 0.2 s\nTotal time: 0.204", "unchecked"),
    ("--- Part 1 ---\n7\n--- Part 2 ---\n7\nreal 0m0.012s", "unchecked"),
    ("Enter file name: Sushi eaten after 20 moves: 7", "unchecked"),
    ("Part 1 -7", "wrong"),
    ("Part 1: 7 or 7", "unchecked"),
    ("7 or 7", "unchecked"),
    ("7?", "unchecked"),
    ("Part 1: 7\nPart 2: None", "unchecked"),
    ("Eaten: 8 Length: 7", "unchecked"),
    ("Traceback (most recent call last):\n  File a.py, line 7", "unchecked"),
]
