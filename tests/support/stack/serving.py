"""`puzzledrop serve` as a process of its own."""

import re
import signal
import subprocess
import sys
import sysconfig
import threading
from contextlib import contextmanager
from pathlib import Path

PUZZLEDROP = Path(sysconfig.get_path("scripts"), "puzzledrop")
_LONGEST_SECONDS = 900


@contextmanager
def serve(*options, program=(PUZZLEDROP,), **settings):
    """Yields the process with its `url` and its `welcome` read. Ends it with Ctrl-C."""
    command = [*program, "serve", "--port=0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **settings) as process:
        watchdog = threading.Timer(_LONGEST_SECONDS, process.kill)
        watchdog.start()
        try:
            process.welcome = "".join(process.stdout.readline() for _ in range(13))
            process.url = re.search(r"AWS_ENDPOINT_URL=(\S+)", process.welcome)[1]
            process.link = re.search(r"http\S+", process.welcome)[0]
            yield process
        finally:
            process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
            process.farewell = process.stdout.read()
            watchdog.cancel()
