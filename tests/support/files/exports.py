"""Batches and exports in which a wrong answer is easily missed."""

import gzip

from tests.support.files.packers import as_tar, as_zip

MAPS = {"1": b"1\n3\n>AB\n", "2": b"2\n2\nvA\nB<\n", "3": b"2\n3\n>vA\n^<B\n"}
RIGHT = {"1": b"sushi\n", "2": b"samuraj\n", "3": b"cykel\n"}
ONE_WRONG = RIGHT | {"2": b"sushi\n"}
ALL_RIGHT, HAS_ONE_WRONG, NOTHING = [3, 0, 0, 0], [2, 1, 0, 0], [0, 0, 3, 0]


def named(pattern, texts):
    return {pattern.format(case): text for case, text in texts.items()}


def two_pupils(first, second):
    return named(first, RIGHT) | named(second, ONE_WRONG)


CASES = named("cases/{}.in", MAPS)
CANVAS = {"ann_11_901_work.zip": as_zip(named("{}.out", RIGHT))}
CANVAS |= named("bob_LATE_12_902_{}-1.out", ONE_WRONG)
NO_END_MARK = gzip.compress(as_tar(named("{}.in", MAPS) | named("{}.ans", RIGHT))[: 6 * 1024])

# The files, --hand-in, and each hand-in's correct, wrong, missing and rejected.
EXPORTS = {
    "the key is in each hand-in": (
        two_pupils("ann/out/{}.out", "bob/out/{}.out")
        | named("ann/tests/{}.ans", RIGHT)
        | named("bob/tests/{}.ans", RIGHT),
        None,
        {"ann": ALL_RIGHT, "bob": HAS_ONE_WRONG},
    ),
    "canvas": (CANVAS, "canvas", {"ann": ALL_RIGHT, "bob": HAS_ONE_WRONG}),
    "canvas, with namesakes": (
        two_pupils("ann_11_901_{}.out", "ann_12_902_{}.out") | {"cat_13_text.html": b""},
        "canvas",
        {"ann (11)": ALL_RIGHT, "ann (12)": HAS_ONE_WRONG, "cat": NOTHING},
    ),
    "moodle": (
        two_pupils(
            "Ann A_101_assignsubmission_file/{}.out", "Bob B_102_assignsubmission_file_{}.out"
        )
        | {"Ann A_101_assignsubmission_onlinetext/onlinetext.html": b"<p>Here it is</p>"},
        "moodle",
        {"Ann A": ALL_RIGHT, "Bob B": HAS_ONE_WRONG},
    ),
    "a stray file beside the class": (
        two_pupils("Week 3/all/ann/{}.out", "Week 3/all/bob/{}.out")
        | {"Week 3/index.html": b"<p>"},
        None,
        {"ann": ALL_RIGHT, "bob": HAS_ONE_WRONG},
    ),
    "an empty folder": (
        named("ann/{}.out", RIGHT) | {"bob/": b""},
        None,
        {"ann": ALL_RIGHT, "bob": NOTHING},
    ),
    "inner archives that are too large together": (
        dict.fromkeys(
            [f"{name}/work.zip" for name in "vwxyz"],
            as_zip({"venv/big.so": bytes(27 << 20)} | named("{}.out", ONE_WRONG)),
        ),
        None,
        dict.fromkeys("vwxyz", HAS_ONE_WRONG),
    ),
}
