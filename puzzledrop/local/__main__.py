"""The process that `child_process.py` starts. It ends with its parent.

It prints one line: its address, or why it could not start.
"""

import gc
import sys
from contextlib import redirect_stdout
from typing import TextIO


def _serve(to_parent: TextIO) -> None:
    gc.disable()  # moto makes many objects and no garbage as it loads
    from puzzledrop.local.runner import Workers

    workers = Workers(log_level="CRITICAL")  # the caller gets the results, and wants no log
    from puzzledrop.local.embedded import start_stack

    with start_stack(with_page=False, workers=workers) as local:
        gc.freeze()  # so that no later collection walks all of moto and boto3
        gc.enable()
        print(local.url, file=to_parent, flush=True)
        sys.stdin.read()


if __name__ == "__main__":
    stdout = sys.stdout
    try:
        with redirect_stdout(sys.stderr):  # a package of puzzle types may print as it loads
            _serve(stdout)
    except Exception as error:
        print(f"{type(error).__name__}: {error}")
