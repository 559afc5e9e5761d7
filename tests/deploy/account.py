"""What tests do in the emulated account: type commands, and look at what came of them."""

import json
import subprocess
import uuid
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import botocore.session
from botocore.config import Config

from tests.deploy import ministack
from tests.support.schema import checked
from tests.support.stack.driver import eventually

_LONGEST_COMMAND = 180


@dataclass(frozen=True)
class Terminal:
    """One person's shell in a checkout, with their keys."""

    checkout: Path
    environment: dict

    def run(self, script, typed="", status=0):
        print(f"$ {script}")
        with ministack.process_group(
            ["bash", "-ec", script],
            cwd=self.checkout,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process:
            output = process.communicate(typed, timeout=_LONGEST_COMMAND)[0]
        print(output)
        assert process.returncode == status
        return output

    def client(self, service):
        names = ("AWS_ENDPOINT_URL", "AWS_CA_BUNDLE", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
        return _client(service, *(self.environment[name] for name in names))

    def as_new_user(self, name):
        """Gives the shell of a user who may do nothing yet."""
        iam = self.client("iam")
        iam.create_user(UserName=name)
        key = iam.create_access_key(UserName=name)["AccessKey"]
        keys = {
            "AWS_ACCESS_KEY_ID": key["AccessKeyId"],
            "AWS_SECRET_ACCESS_KEY": key["SecretAccessKey"],
        }
        return replace(self, environment=self.environment | keys)

    def detach_policies(self, stack_name="puzzledrop"):
        """The manual says to do this before a stack is deleted."""
        iam = self.client("iam")
        listed = self.client("cloudformation").list_stack_resources(StackName=stack_name)
        for resource in listed["StackResourceSummaries"]:
            if resource["ResourceType"] != "AWS::IAM::ManagedPolicy":
                continue
            arn = resource["PhysicalResourceId"]
            for user in iam.list_entities_for_policy(PolicyArn=arn)["PolicyUsers"]:
                iam.detach_user_policy(UserName=user["UserName"], PolicyArn=arn)


class Stack:
    """A stack that has just been deployed."""

    def __init__(self, admin, name="puzzledrop"):
        self.admin, self.name, self.s3 = admin, name, admin.client("s3")
        cloudformation = admin.client("cloudformation")
        found = cloudformation.describe_stacks(StackName=name)["Stacks"][0]
        self.outputs = {each["OutputKey"]: each["OutputValue"] for each in found["Outputs"]}
        self.parameters = {
            each["ParameterKey"]: each.get("ParameterValue", "") for each in found["Parameters"]
        }
        listed = cloudformation.list_stack_resources(StackName=name)["StackResourceSummaries"]
        self.resources = {each["LogicalResourceId"]: each["PhysicalResourceId"] for each in listed}
        self.puzzles = self.outputs["PuzzleBucketName"]
        self.results = self.outputs["ResultsBucketName"]
        self.placeholders = {"PUZZLE_BUCKET": self.puzzles, "RESULTS_BUCKET": self.results}
        ministack.mend(admin.client, self.resources)

        self.submitter = self._holder_of("SubmitterPolicyArn")
        self.operator = self._holder_of("OperatorPolicyArn")

    def _holder_of(self, output):
        if output not in self.outputs:  # a release's stack has no policies
            return self.admin
        iam, name = self.admin.client("iam"), uuid.uuid4().hex
        user = self.admin.as_new_user(name)
        iam.attach_user_policy(UserName=name, PolicyArn=self.outputs[output])
        ministack.mend_user(iam, name, self.outputs[output])
        return user

    def upload(self, key, data):
        s3 = self.submitter.client("s3")
        return s3.put_object(Bucket=self.puzzles, Key=key, Body=data).get("VersionId")

    def result(self, key):
        s3 = self.submitter.client("s3")
        try:
            return checked(json.load(s3.get_object(Bucket=self.results, Key=f"{key}.json")["Body"]))
        except s3.exceptions.NoSuchKey:
            return {}

    def await_answer(self, key, answer):
        eventually(lambda: self.result(key).get("answer") == answer)

    def keys(self, bucket):
        return [each["Key"] for each in self.s3.list_objects_v2(Bucket=bucket).get("Contents", [])]

    def messages(self, queue):
        """How many are waiting or in flight, by the name of the queue's output."""
        counts = self.admin.client("sqs").get_queue_attributes(
            QueueUrl=self.outputs[queue], AttributeNames=["All"]
        )["Attributes"]
        return sum(int(counts[f"ApproximateNumberOfMessages{kind}"]) for kind in ("", "NotVisible"))

    def checks(self, who=None, status=0):
        """Gives all that `status --check` says, by the checks' names."""
        command = f"puzzledrop status --stack {self.name} --json --check"
        checks = json.loads((who or self.operator).run(command, status=status))["checks"]
        return {each["name"]: each for each in checks}

    def findings(self, who=None, status=0):
        """What `status --check` does not find to be ok."""
        checks = self.checks(who, status)
        return {name: each for name, each in checks.items() if each["state"] != "ok"}


@cache
def _client(service, url, certificate, key, secret):
    config = Config(proxies={}, read_timeout=30, retries={"total_max_attempts": 2})
    return botocore.session.get_session().create_client(
        service,
        ministack.REGION,
        endpoint_url=url,
        verify=certificate,
        aws_access_key_id=key,
        aws_secret_access_key=secret,
        config=config,
    )
