"""`puzzledrop serve` as a process of its own."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

PUZZLEDROP = Path(sys.executable).with_name("puzzledrop")


@contextmanager
def serve(*options):
    """Yields the process with its `url` and its `welcome` read. Ends it with Ctrl-C."""
    command = [PUZZLEDROP, "serve", "--port=0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            process.welcome = "".join(process.stdout.readline() for _ in range(11))
            process.url = re.search(r"AWS_ENDPOINT_URL=(\S+)", process.welcome)[1]
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            process.farewell = process.stdout.read()
