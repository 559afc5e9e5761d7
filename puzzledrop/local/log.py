"""A local stack's threads report their faults on standard error.

They do not use `logging`. There, the logger `puzzledrop` is the function's own, and a local stack
turns off all that it says below an error.
"""

import sys

from puzzledrop.text import printable


def warn(text: str) -> None:
    # It is one write, so that the lines of two threads do not mix.
    sys.stderr.write(f"{printable(text)}\n")
