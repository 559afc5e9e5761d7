"""The function's warm processes, with a stand-in for its handler."""

import os
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from puzzledrop.local.runner import Workers, workers
from tests.support.stack.driver import eventually

STAND_IN = """
import os, pathlib, time

def handler(event, context):
    print("noise", flush=True)
    if "mark" in event:
        pathlib.Path(event["mark"]).touch()
    while "until" in event and not os.path.exists(event["until"]):
        time.sleep(0.01)
    eaten = b"x" * (event.get("megabytes", 0) << 20)
    time.sleep(event.get("seconds", 0))
    if "status" in event:
        os._exit(event["status"])
    return dict(pid=os.getpid(), share=1 / event.get("among", 1), environment=dict(os.environ))
"""
FUNCTION = {"Handler": "stand_in.handler", "Timeout": 60, "MemorySize": 1769}
VARIABLES = {"AWS_ENDPOINT_URL_S3": "http://127.0.0.1", "OWN": "yes"}


@pytest.fixture
def pool(tmp_path, monkeypatch):
    (tmp_path / "stand_in.py").write_text(STAND_IN)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("AWS_PROFILE", "production")
    monkeypatch.setattr(workers, "IDLE_SECONDS", 0.2)
    with closing(Workers()) as pool:
        yield pool


def test_a_worker_stays_warm_even_after_an_error_and_has_its_own_environment(pool):
    invoke = pool.invoker(FUNCTION, VARIABLES)
    first = invoke({})
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        invoke({"among": 0})
    assert invoke({})["pid"] == first["pid"]
    assert first["environment"]["OWN"] == "yes"
    assert "AWS_PROFILE" not in first["environment"]
    assert "OWN" not in os.environ


@pytest.mark.slow
@pytest.mark.parametrize(
    ("limit", "event", "cause"),
    [
        ({"Timeout": 0.5}, {"seconds": 60}, "timeout of 0.5 s"),
        ({"MemorySize": 200}, {"megabytes": 300, "seconds": 30}, "memory of 200 MB"),
        ({}, {"status": 3}, "ended with status 3"),
    ],
    ids=["time", "memory", "a crash"],
)
def test_a_worker_that_fails_is_replaced(pool, limit, event, cause):
    invoke = pool.invoker(FUNCTION, VARIABLES)
    first = invoke({})["pid"]
    with pytest.raises(RuntimeError, match=cause):
        pool.invoker(FUNCTION | limit, VARIABLES)(event)
    assert not psutil.pid_exists(first)
    assert invoke({})["pid"] != first


@pytest.mark.slow
def test_a_worker_that_was_killed_while_idle_costs_no_invocation(pool):
    invoke = pool.invoker(FUNCTION, VARIABLES)
    first = psutil.Process(invoke({})["pid"])
    first.kill()
    eventually(lambda: first.status() == psutil.STATUS_ZOMBIE and first.num_threads() == 1)
    assert invoke({})["pid"] != first.pid


@pytest.mark.slow
def test_a_busy_worker_gets_a_fellow_which_goes_when_both_are_idle(pool, tmp_path):
    marks = [str(tmp_path / name) for name in "ab"]
    events = [{"mark": own, "until": other} for own, other in (marks, marks[::-1])]
    with ThreadPoolExecutor() as threads:
        pids = {reply["pid"] for reply in threads.map(pool.invoker(FUNCTION, VARIABLES), events)}
    assert len(pids) == 2
    eventually(lambda: sum(map(psutil.pid_exists, pids)) == 1)


@pytest.mark.slow
def test_closing_cancels_the_work_under_way(pool, tmp_path):
    def close_once_begun():
        eventually((tmp_path / "begun").exists)
        pool.close()

    threading.Thread(target=close_once_begun).start()
    with pytest.raises(CancelledError):
        pool.invoker(FUNCTION, VARIABLES)({"mark": str(tmp_path / "begun"), "seconds": 60})
