"""`make sam-invoke`: one file through the real `sam local invoke`, against a local S3.

SAM_IMAGE names an image to run in place of AWS's own, and then nothing is pulled.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from puzzledrop.local import dummy_environment, start_stack
from puzzledrop.stack.access.local_stack import LOCAL_FUNCTION
from puzzledrop.stack.stored import buckets
from puzzledrop.store import result_key

ROOT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Network:
    name: str
    host: str  # where a server must listen for the network's containers to reach it


def environment() -> dict[str, str]:
    """`sam local` itself asks STS for the account's id, and does without if nothing answers."""
    nowhere = {"AWS_ENDPOINT_URL": "http://127.0.0.1:9", "AWS_MAX_ATTEMPTS": "1"}
    return dummy_environment() | nowhere


def run(*command: str | Path, stdin: str | None = None) -> str:
    return subprocess.run(
        command,
        input=stdin,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
        cwd=ROOT,
        env=environment(),
    ).stdout.strip()


@contextmanager
def docker_network() -> Iterator[Network]:
    name = f"puzzledrop-{uuid.uuid4().hex[:8]}"
    run("docker", "network", "create", name)
    try:
        gateway = run(
            "docker", "network", "inspect", name, "-f", "{{(index .IPAM.Config 0).Gateway}}"
        )
        try:
            socket.create_server((gateway, 0)).close()
        except OSError:  # the engine is in a virtual machine, which forwards to our loopback
            gateway = "127.0.0.1"
        yield Network(name, gateway)
    finally:
        for container in run("docker", "ps", "--quiet", "--filter", f"network={name}").split():
            # Either is refused if SAM is removing it too, but `stop` still waits for its end.
            for action in (("stop", "-t", "0"), ("rm",)):
                subprocess.run(["docker", *action, container], capture_output=True, check=False)
        run("docker", "network", "rm", name)


def container_options(network: Network, port: int, scratch: Path) -> list[str]:
    """What `sam local` needs for the function to reach S3 on this port."""
    settings = scratch / "env.json"
    settings.write_text((ROOT / "infra/env.json").read_text().replace(":4566", f":{port}"))
    options = ["--docker-network", network.name, "--env-vars", str(settings)]
    if network.host != "127.0.0.1":
        options += ["--add-host", f"host.docker.internal:{network.host}"]
    return options + image_options()


def image_options() -> list[str]:
    image = os.environ.get("SAM_IMAGE")
    return ["--skip-pull-image", "--invoke-image", image] if image else []


def invoke(file: Path) -> str:
    """The result document, as text."""
    data = file.read_bytes()
    print(run("sam", "build").partition("\n\n")[0], file=sys.stderr)
    with (
        docker_network() as network,
        start_stack(network.host, trigger=False) as local,
        tempfile.TemporaryDirectory() as scratch,
    ):
        stack = local.stack
        stack.s3.put_object(Bucket=stack.puzzle_bucket, Key=file.name, Body=data)
        event = run(
            *("sam", "local", "generate-event", "s3", "put"),
            *(f"--bucket={stack.puzzle_bucket}", f"--key={file.name}"),
        )
        options = container_options(network, urlsplit(local.url).port or 0, Path(scratch))
        reply = run("sam", "local", "invoke", LOCAL_FUNCTION, "-e", "-", *options, stdin=event)
        document = buckets.content(stack, stack.results_bucket, result_key(file.name))
    if not document:
        sys.exit(f"The function wrote no result. It replied: {reply}")
    return json.dumps(json.loads(document), indent=2)


if __name__ == "__main__":
    try:
        print(invoke(Path(sys.argv[1])))
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Error: {error}")
