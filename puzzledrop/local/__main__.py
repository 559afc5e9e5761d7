"""The process that `child_process.py` starts. It prints its address, and ends with its parent."""

import gc
import sys

if __name__ == "__main__":
    gc.disable()  # moto makes many objects and no garbage as it loads
    from puzzledrop.local.embedded import start_stack

    with start_stack(with_page=False) as local:
        gc.enable()
        print(local.url, flush=True)
        sys.stdin.read()
