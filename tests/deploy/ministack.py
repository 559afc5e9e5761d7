"""Runs MiniStack with IAM enforced, and makes up for where it differs from AWS."""

import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

from puzzledrop.local import dummy_environment
from tests.support.samples import ROOT
from tests.support.stack.driver import eventually
from tests.support.stack.serving import PUZZLEDROP

HOME = ROOT / ".venv-ministack"
REGION = "us-east-1"
_POLICIES_OF_ROLES = {"SolverRole": "solve-uploads", "SweepRole": "queue-unanswered-uploads"}


@contextmanager
def running(folder):
    """Yields the environment of someone who may do everything there, and reach nothing else."""
    assert (HOME / "installed").exists(), "run these tests with `make test-deploy`"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    certificate, key = _certificate(folder)
    environment = _client_environment(folder, f"https://127.0.0.1:{port}", certificate)
    settings = {
        **{"BIND_HOST": "127.0.0.1", "MINISTACK_HOST": "127.0.0.1", "GATEWAY_PORT": str(port)},
        **{"LAMBDA_EXECUTOR": "local", "SFTP_ENABLED": "0", "IOT_MTLS_ENABLED": "0"},
        # The buckets are TLS-only, so enforcing their policies takes TLS.
        **{"AUTH": "true", "USE_SSL": "1"},
        **{"MINISTACK_SSL_CERT": str(certificate), "MINISTACK_SSL_KEY": str(key)},
        **{"TMPDIR": str(folder), "PYTHONPATH": ""},  # the function gets only its bundle
    }
    log = folder / "ministack.log"
    with (
        log.open("w") as output,
        process_group(
            [HOME / "bin/ministack"], cwd=folder, env=environment | settings, stdout=output
        ) as server,
    ):
        eventually(lambda: server.poll() is not None or _is_listening(port))
        assert server.poll() is None, log.read_text()
        yield environment


@contextmanager
def process_group(command, **options):
    """Ends the process and all of its children, whatever they are doing."""
    options = {"stdin": subprocess.DEVNULL, "stderr": subprocess.STDOUT} | options
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


def _batch_permissions(policy):
    """On AWS, a single SQS action covers its batch call. MiniStack wants both to be granted."""
    singles = {"sqs:SendMessage", "sqs:DeleteMessage", "sqs:ChangeMessageVisibility"}
    statements = [
        statement | {"Action": [f"{action}Batch" for action in sorted(actions)]}
        for statement in policy["Statement"]
        if (actions := singles.intersection(statement["Action"]))
    ]
    return json.dumps(policy | {"Statement": statements}) if statements else None


def mend_user(iam, user, policy_arn):
    version = iam.get_policy(PolicyArn=policy_arn)["Policy"]["DefaultVersionId"]
    policy = iam.get_policy_version(PolicyArn=policy_arn, VersionId=version)["PolicyVersion"]
    batches = _batch_permissions(policy["Document"])
    if batches:
        iam.put_user_policy(UserName=user, PolicyName="batch", PolicyDocument=batches)


def mend(client, resources):
    """Needed after each deploy."""
    aws_lambda, iam = client("lambda"), client("iam")
    function = resources["SolverFunction"]
    for each in aws_lambda.list_event_source_mappings(FunctionName=function)["EventSourceMappings"]:
        # MiniStack keeps a Number parameter as text, on which its poller fails.
        most = int(each["ScalingConfig"]["MaximumConcurrency"])
        aws_lambda.update_event_source_mapping(
            UUID=each["UUID"], ScalingConfig={"MaximumConcurrency": most}
        )
    for logical_id in resources.keys() & _POLICIES_OF_ROLES.keys():
        role = resources[logical_id]
        policy = iam.get_role_policy(RoleName=role, PolicyName=_POLICIES_OF_ROLES[logical_id])
        batches = _batch_permissions(policy["PolicyDocument"])
        iam.put_role_policy(RoleName=role, PolicyName="batch", PolicyDocument=batches)

    # Its alarms ignore dimensions, so a new one can start out firing for an earlier stack.
    cloudwatch = client("cloudwatch")
    for alarm in cloudwatch.describe_alarms(StateValue="ALARM")["MetricAlarms"]:
        cloudwatch.set_alarm_state(AlarmName=alarm["AlarmName"], StateValue="OK", StateReason="new")


def _client_environment(folder, url, certificate):
    # `aws sqs` ignores AWS_ENDPOINT_URL, so every `aws` command is given the option.
    aws = folder / "bin/aws"
    aws.parent.mkdir()
    aws.write_text(f'#!/bin/sh\nexec {shlex.quote(shutil.which("aws"))} --endpoint-url {url} "$@"')
    aws.chmod(0o755)
    # SAM looks for a newer version of itself unless it has just done so.
    (folder / "metadata.json").write_text(json.dumps({"lastVersionCheck": time.time()}))
    dead_end = "http://127.0.0.1:9"
    return dummy_environment() | {
        "PATH": os.pathsep.join([str(aws.parent), str(PUZZLEDROP.parent), os.environ["PATH"]]),
        "AWS_ENDPOINT_URL": url,
        "AWS_CA_BUNDLE": str(certificate),
        "__SAM_CLI_APP_DIR": str(folder),
        "SAM_CLI_POLL_DELAY": "0.3",
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": (HOME / "wheels").as_uri(),
        # Where there is no network namespace, this stops a request for any other host.
        **dict.fromkeys(("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"), dead_end),
        **dict.fromkeys(("no_proxy", "NO_PROXY"), "127.0.0.1,localhost"),
    }


def _certificate(folder):
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    subprocess.run(
        [
            *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2"),
            *("-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost"),
            *("-out", certificate, "-keyout", key),
        ],
        check=True,
        capture_output=True,
        timeout=60,
    )
    return certificate, key


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
