"""Without semaphores, from threads, after a fork, and with little memory."""

import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from puzzledrop import Client
from tests.support.samples import SUSHI, posix_only, snake_that_eats
from tests.support.stack.serving import PUZZLEDROP

WITHOUT_SEMAPHORES = f"""
import _multiprocessing, multiprocessing, sys
class SemLock(_multiprocessing.SemLock):
    def __new__(cls, *_):
        raise OSError(38, "Function not implemented")
_multiprocessing.SemLock = SemLock

from puzzledrop import Client
client = Client(endpoint_url=sys.argv[1])
print(client.solve({SUSHI}).answer, len(list(client.results())), list(client.pending()))
multiprocessing.set_start_method("spawn")
"""
FORKED_POOL = """
import multiprocessing, os, sys
from puzzledrop import Client
from tests.support.samples import snake_that_eats

def answer(count):
    return int(client.solve(snake_that_eats(count), timeout=60).answer)

with Client() as client:
    client.upload("a", snake_that_eats(1))
    client.wait("a")
    with multiprocessing.get_context("fork").Pool(4) as pool:
        print(pool.map(answer, range(1, 25), chunksize=1) == list(range(1, 25)))
    if not os.fork():
        sys.exit()  # the child leaves the `with` block, and the stack is its parent's to end
    os.wait()
    print(answer(3))
"""


def test_it_needs_no_semaphores_and_leaves_the_start_method_open(live):
    output = subprocess.check_output(
        [sys.executable, "-c", WITHOUT_SEMAPHORES, live.url], text=True
    )
    assert output == "sushi 1 []\n"


@posix_only
@pytest.mark.slow
def test_a_forked_pool_can_use_its_parents_client():
    assert subprocess.check_output([sys.executable, "-c", FORKED_POOL], text=True) == "True\n3\n"


def test_threads_can_share_a_client(live):
    client = Client(endpoint_url=live.url)
    with ThreadPoolExecutor(8) as pool:
        results = pool.map(client.solve, map(snake_that_eats, range(1, 9)))
    assert [int(result.answer) for result in results] == list(range(1, 9))


@pytest.mark.parametrize("allowed", [0, 2])
def test_it_makes_do_with_the_threads_that_it_can_start(paused, monkeypatch, allowed):
    def start(thread, real=threading.Thread.start):
        started.append(thread)
        if len(started) > allowed:
            raise RuntimeError("can't start new thread")
        real(thread)

    for key in "abcde":
        paused.solve(key, SUSHI)
    started = []
    monkeypatch.setattr(threading.Thread, "start", start)
    assert len(list(Client(endpoint_url=paused.url).results())) == 5


def test_one_request_starts_one_thread(paused, monkeypatch):
    def start(thread, real=threading.Thread.start):
        started.append(thread)
        real(thread)

    started = []
    monkeypatch.setattr(threading.Thread, "start", start)
    Client(endpoint_url=paused.url).upload("a", SUSHI)
    assert len(started) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
@pytest.mark.slow
def test_submit_works_with_little_address_space():
    command = ["sh", "-c", 'ulimit -v 1500000 && exec "$0" submit -', PUZZLEDROP]
    assert subprocess.check_output(command, input=SUSHI) == b"sushi\n"


@posix_only
@pytest.mark.timeout(30)  # its request's retries would take minutes
def test_ctrl_c_stops_a_command_whose_request_hangs():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        command = [PUZZLEDROP, "wait", "a", "--endpoint-url", url]
        with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=allow_ctrl_c) as process:
            listener.accept()[0].close()  # the first connection only finds the server
            with listener.accept()[0]:
                process.send_signal(signal.SIGINT)
                assert process.communicate()[1] == b"Error: Interrupted.\n"


def allow_ctrl_c():
    """A shell's background job ignores it, and so would that job's children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
