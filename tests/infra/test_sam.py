"""The built function in a container, under the real SAM CLI. SAM_IMAGE chooses the image."""

import json
import os
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress

import pytest

from infra import sam_local
from puzzledrop.stack.access.local_stack import served_at
from puzzledrop.stack.stored import buckets
from tests.support import manual
from tests.support.samples import CYCLE, ROOT, SNAKE
from tests.support.schema import checked
from tests.support.stack.driver import eventually
from tests.support.stack.serving import serve

pytestmark = pytest.mark.sam

PATIENCE = 600  # on a busy machine, SAM takes minutes to start and to build its image
PUZZLES = {"my snake+1.txt": (SNAKE, "pet_snake", "7"), "map": (CYCLE, "treasure_map", "cykel")}


@pytest.fixture(autouse=True)
def _children_hear_ctrl_c():
    """A background job ignores SIGINT, and so would the servers that it starts."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_the_readmes_command_prints_the_result():
    printed = sam_local.run("bash", "-ec", manual.block("README", "make sam-invoke"))
    document = checked(json.loads(printed[printed.index("{") : printed.rindex("}") + 1]))
    assert (document["puzzle"], document["answer"]) == ("pet_snake", "7")


def test_local_invoke_with_a_key_that_its_event_escapes(tmp_path):
    file = tmp_path / "my map+1.txt"
    file.write_bytes(CYCLE)
    document = checked(json.loads(sam_local.invoke(file)))
    assert (document["puzzle"], document["answer"]) == ("treasure_map", "cykel")


def test_an_upload_to_serve_triggers_the_function_in_its_container(tmp_path):
    sam_local.run("sam", "build")
    lambda_port = free_port()
    with (
        sam_local.docker_network() as network,
        serve("--host", network.host, f"--lambda-url=http://127.0.0.1:{lambda_port}") as server,
    ):
        options = sam_local.container_options(network, int(server.url.split(":")[-1]), tmp_path)
        with start_lambda(lambda_port, options, tmp_path / "sam.log"):
            stack = served_at(server.url)
            for name, (data, _, _) in PUZZLES.items():
                stack.s3.put_object(Bucket="puzzles", Key=name, Body=data)
            eventually(
                lambda: len(list(buckets.keys(stack, "results", ""))) == len(PUZZLES), PATIENCE
            )
            for name, (_, puzzle, answer) in PUZZLES.items():
                document = checked(json.loads(buckets.content(stack, "results", f"{name}.json")))
                assert (document["puzzle"], document["answer"]) == (puzzle, answer)
            eventually(lambda: '"outcome": "solved"' in (tmp_path / "sam.log").read_text())


def test_without_a_local_endpoint_it_refuses_to_run():
    sam_local.run("sam", "build")
    # The event names no upload, so that not even a broken guard could cause a request.
    # No function is named either: samconfig.toml chooses the solver.
    command = ("sam", "local", "invoke", "--event", "-", *sam_local.image_options())
    assert "would reach real AWS" in sam_local.run(*command, stdin='{"Records": []}')


@pytest.mark.skipif("SAM_IMAGE" not in os.environ, reason="needs an image that is already here")
def test_the_network_is_removed_even_while_sam_removes_its_containers():
    with sam_local.docker_network() as network:
        start = ("docker", "run", "--detach", f"--network={network.name}", "--entrypoint=sleep")
        containers = [sam_local.run(*start, os.environ["SAM_IMAGE"], "60") for _ in range(4)]
        removal = subprocess.Popen(["docker", "rm", "--force", *containers])
    removal.wait()
    assert network.name not in sam_local.run("docker", "network", "ls")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def start_lambda(port, options, log):
    command = ["sam", "local", "start-lambda", "--port", str(port), *options]
    with (
        log.open("w") as output,
        subprocess.Popen(
            command, cwd=ROOT, env=sam_local.environment(), stdout=output, stderr=output
        ) as process,
    ):
        try:
            eventually(
                lambda: process.poll() is not None or "Running on" in log.read_text(), PATIENCE
            )
            assert process.poll() is None
            yield
        finally:
            process.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                process.wait(30)
            process.kill()
            print(log.read_text())
