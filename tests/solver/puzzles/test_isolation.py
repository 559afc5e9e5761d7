"""An added type that hangs, crashes or eats memory costs only the file on which it does so."""

import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

import solver
from solver.puzzles import isolated, registry
from solver.reading import Text
from tests.support.files.judging import judge, outcomes
from tests.support.files.packers import as_zip
from tests.support.puzzles.packages import UNRULY_MODULE, changed
from tests.support.samples import ROOT, SUSHI, write
from tests.support.stack.driver import eventually

IMPATIENT_MODULE = changed(UNRULY_MODULE, "time_limit=0.5")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("crash", "its process ended (Segmentation fault"), ("eat", "more than 120 MiB of memory")],
)
def test_a_crash_or_a_lack_of_memory_is_that_files_error(packages, monkeypatch, fault, cause):
    monkeypatch.setenv("AWS_LAMBDA_FUNCTION_MEMORY_SIZE", "200")
    packages.install("unruly", UNRULY_MODULE)
    document = judge(as_zip({"1.in": f"do {fault}".encode(), "2.in": b"do print", "3.in": SUSHI}))
    assert outcomes(document) == {"1.in": "internal_error", "2.in": "7", "3.in": "sushi"}
    assert cause in str(document["members"][0]["error"])


def test_solve_gives_a_file_that_hangs_the_error_time_limit(packages, puzzledrop, tmp_path):
    packages.install("unruly", IMPATIENT_MODULE)
    write(tmp_path, {"1.in": b"do hang", "2.in": b"do nothing"})
    run = puzzledrop("solve", "--json", "--html=r.html", ".")
    hung, fine = map(json.loads, run.stdout.splitlines())
    assert hung["error"]["code"] == "time_limit"
    assert fine["answer"] == "7"
    assert run.exit_code == 2


def test_a_less_confident_type_does_not_answer_for_one_that_ran_too_long(packages):
    packages.install("unruly", IMPATIENT_MODULE)
    fields = "confidence=lambda text: Confidence.FAINT, solve=lambda text: ('1', {}, [])"
    packages.install("other", changed(UNRULY_MODULE, f"name='other', {fields}"))
    assert outcomes(judge(as_zip({"1.in": b"do hang"}))) == {"1.in": "time_limit"}


def test_solver_solve_is_a_plain_call(packages):
    packages.install("unruly", UNRULY_MODULE)
    assert solver.solve("do nothing").details["pid"] == os.getpid()


def test_an_exception_comes_back_with_its_traceback(packages):
    packages.install("unruly", UNRULY_MODULE)
    with isolated(), pytest.raises(Exception, match="KeyError at scratch_unruly") as raised:
        registry.named("unruly").solve(Text("do secret"))
    assert raised.value.exception_class == "KeyError"
    assert raised.value.frames[-1][2] == "solve"
    assert "KeyError: 'secret'" in raised.value.traceback


@pytest.mark.parametrize("limit", ["0", "'1'", "float('nan')"])
def test_a_type_with_an_unfit_time_limit_is_left_out(packages, limit):
    packages.install("unruly", changed(UNRULY_MODULE, f"time_limit={limit}"))
    assert "`time_limit` must be" in str(*registry.failures())


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, a call into C must end first")
@pytest.mark.parametrize(
    ("ending", "padding"),
    [
        pytest.param("SIGKILL", 0, id="killed"),
        pytest.param("SIGINT", 0, id="Ctrl-C", marks=pytest.mark.slow),
        pytest.param("SIGINT", 800_000, id="Ctrl-C, on every core", marks=pytest.mark.slow),
    ],
)
def test_a_worker_that_hangs_ends_with_the_command(packages, tmp_path, ending, padding):
    packages.install("unruly", UNRULY_MODULE)
    write(tmp_path, {f"{number}.in": b"do hang " + b"x" * padding for number in range(3)})
    environment = os.environ | {"PYTHONPATH": f"{ROOT}{os.pathsep}{packages.folder}"}
    command = [sys.executable, "-m", "puzzledrop", "solve", "."]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE) as parent:
        assert parent.stderr.readline().startswith(b"hanging")
        workers = psutil.Process(parent.pid).children(recursive=True)
        parent.send_signal(getattr(signal, ending))
        try:
            parent.wait(timeout=30)
        finally:
            parent.kill()

    def has_ended(worker):
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert workers
    eventually(lambda: all(map(has_ended, workers)), seconds=10)


def test_a_file_on_which_detection_fails_gets_a_result_and_costs_its_limit_once(packages, capfd):
    packages.install("unruly", IMPATIENT_MODULE)
    document = judge(as_zip({"1.order": b"look hang", "2.order": b"look crash", "3.in": SUSHI}))
    errors = {"1.order": "time_limit", "2.order": "internal_error"}
    assert outcomes(document) == errors | {"3.in": "sushi"}
    assert capfd.readouterr().err.count("hanging") == 1
