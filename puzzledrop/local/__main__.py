"""The process that `child.py` starts. It prints its address, and lives as long as its parent."""

import gc
import sys

if __name__ == "__main__":
    gc.disable()  # moto makes many objects and no garbage as it loads
    from puzzledrop.local import embedded

    with embedded.start() as local:
        gc.enable()
        print(local.url, flush=True)
        sys.stdin.read()
