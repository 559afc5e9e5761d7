"""Someone's own project, outside the checkout, which they test with pytest."""

import os
import socket
import subprocess
from contextlib import contextmanager

from tests.support import manual
from tests.support.samples import write

MANUALS_TEST = manual.block("testing", "def test_an_order_is_solved")
AS_IN_THE_MANUAL = {
    "handlers/upload.py": manual.block("testing", "def handler"),
    "test_upload.py": MANUALS_TEST,
}
WITHOUT_THE_FIXTURE = {
    "solver.py": "OWNER = 'theirs'",
    "test_solver.py": """
import sys
import solver

def test_nothing_of_puzzledrop_is_loaded(pytestconfig):
    assert pytestconfig.pluginmanager.has_plugin("pytest_puzzledrop")
    assert solver.OWNER == "theirs"
    assert not {"puzzledrop", "botocore", "moto"} & sys.modules.keys()
""",
}


@contextmanager
def dead_proxy():
    """Gives the address of a port of our own, on which nothing listens."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unused.getsockname()[1]}"


def run_tests(folder, files, *command, **variables):
    """Runs with no keys. A request that the fixture fails to redirect ends at a dead proxy."""
    write(folder, {name: text.encode() for name, text in files.items()})
    left_out = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "PYTHONPATH", "NO_PROXY")
    kept = {name: value for name, value in os.environ.items() if name.upper() not in left_out}
    with dead_proxy() as proxy:
        environment = kept | {"http_proxy": proxy, "https_proxy": proxy} | variables
        run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout
