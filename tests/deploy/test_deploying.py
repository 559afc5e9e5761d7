"""Deploying, changing, upgrading and removing a stack, with the manual's commands."""

import json
import shlex
from dataclasses import replace
from itertools import pairwise

import pytest

from puzzledrop.classroom import links
from puzzledrop.store import Upload, message_for
from tests.deploy.account import Stack
from tests.support import manual
from tests.support.samples import CYCLE, ROOT, SAMURAI, SNAKE, SUSHI
from tests.support.stack.driver import eventually
from tests.support.tables import answers_in

pytestmark = pytest.mark.deploy

ENTER = "\n" * 40
YES = "y\n" * 3


def test_without_a_build_nothing_is_uploaded(unbuilt):
    output = unbuilt.run("sam deploy", status=1)
    assert "Template file not found" in output
    assert ".aws-sam/build" in output
    assert "Uploading" not in output


def test_a_changed_parameter_is_kept_without_being_saved(admin):
    config = admin.checkout / "samconfig.toml"
    as_cloned = config.read_text()
    admin.run("sam deploy --parameter-overrides MemorySize=2048")
    admin.run(manual.block("deploy", "AlarmEmail="))
    admin.run("sam deploy")
    parameters = Stack(admin).parameters
    assert parameters["MemorySize"] == "2048"
    assert parameters["AlarmEmail"] == "you@example.com"
    assert config.read_text() == as_cloned


def test_after_a_guided_deploy_a_changed_parameter_is_kept(admin):
    admin.run("sam deploy --guided", typed=ENTER)
    assert 'AlarmEmail=\\"\\"' in (admin.checkout / "samconfig.toml").read_text()
    before = Stack(admin)
    assert "DropPageUrl" not in before.outputs

    admin.run(manual.block("deploy", "--save-params"))
    admin.run("sam deploy")
    after = Stack(admin)
    assert after.parameters == before.parameters | {"AlarmEmail": "you@example.com"}
    sns = admin.client("sns")
    listed = sns.list_subscriptions_by_topic(TopicArn=after.outputs["AlarmTopicArn"])
    assert [each["Endpoint"] for each in listed["Subscriptions"]] == ["you@example.com"]


def test_with_a_profile_in_another_region_there_stays_one_stack(admin):
    config, keys = admin.checkout / "aws-config", ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
    lines = ["[profile north]", "region = eu-north-1"]
    config.write_text("\n".join(lines + [f"{k.lower()} = {admin.environment[k]}" for k in keys]))
    own = {name: value for name, value in admin.environment.items() if "REGION" not in name}
    user = replace(admin, environment=own | {"AWS_CONFIG_FILE": str(config)})

    def emails(region):
        query = "Stacks[].Parameters[?ParameterKey=='AlarmEmail'][].ParameterValue"
        return json.loads(
            user.run(f'aws cloudformation describe-stacks --region {region} --query "{query}"')
        )

    user.run("sam deploy --profile north")
    change = manual.block("deploy", "--save-params", REGION="eu-north-1").strip()
    user.run(f"{change} --profile north && sam deploy")
    assert (emails("eu-north-1"), emails("us-east-1")) == (["you@example.com"], [])
    user.run(change.replace("AlarmEmail=you@example.com", """'AlarmEmail=""'"""))
    assert emails("eu-north-1") == [""]
    user.run("sam delete --no-prompts --region eu-north-1")


def test_going_back_to_kept_buckets(admin):
    admin.run("sam deploy")
    first = Stack(admin)
    first.upload("old.in", SUSHI)
    first.await_answer("old.in", "sushi")
    admin.run("sam deploy --parameter-overrides NamePrefix=second")
    assert Stack(admin).puzzles != first.puzzles
    admin.run("sam deploy --parameter-overrides NamePrefix=puzzledrop", status=1)
    admin.run("sam deploy --parameter-overrides ResultEvents=on")

    report = admin.run(
        manual.block("existing-bucket", "ExistingResultsBucket=", **first.placeholders)
    )
    assert answers_in(report) == ["sushi"]
    (kept := Stack(admin)).upload("new.in", CYCLE)
    kept.await_answer("new.in", "cykel")

    remove_buckets(first)
    own = """NamePrefix=puzzledrop 'ExistingPuzzleBucket=""' 'ExistingResultsBucket=""'"""
    admin.run(f"sam deploy --parameter-overrides {own}")
    (again := Stack(admin)).upload("a.in", CYCLE)
    again.await_answer("a.in", "cykel")
    assert (again.puzzles, again.keys(again.results)) == (first.puzzles, ["a.in.json"])


@pytest.mark.parametrize("prefix", ["", "inbox/"])
def test_the_commands_for_a_batch_job_can_be_pasted(admin, prefix):
    admin.run(f"""sam deploy --parameter-overrides 'PuzzlePrefix="{prefix}"'""")
    stack, iam = Stack(admin), admin.client("iam")
    variables = manual.block("existing-bucket", "from_stack()", YOUR_BUCKET="reports")
    admin.run(variables + manual.block("existing-bucket", "create-role"))
    role = iam.get_role(RoleName="puzzledrop-job")["Role"]
    policy = iam.get_role_policy(RoleName="puzzledrop-job", PolicyName="job")["PolicyDocument"]
    iam.delete_role_policy(RoleName="puzzledrop-job", PolicyName="job")
    iam.delete_role(RoleName="puzzledrop-job")
    function, bucket = stack.outputs["FunctionArn"], f"arn:aws:s3:::{stack.puzzles}"
    resources = [statement["Resource"] for statement in policy["Statement"]]
    assert resources == [function, bucket, "arn:aws:s3:::reports/*"]

    arguments = arguments_of_the_job(
        admin, variables + manual.block("existing-bucket", "create-job")
    )
    after = dict(pairwise(arguments))
    assert after["--region"] == "us-east-1"
    assert after["--role-arn"] == role["Arn"]
    assert json.loads(after["--operation"]) == {"LambdaInvoke": {"FunctionArn": function}}
    wanted = {"SourceBucket": bucket, "EnableManifestOutput": False}
    if prefix:
        wanted["Filter"] = {"KeyNameConstraint": {"MatchAnyPrefix": [prefix]}}
    assert json.loads(after["--manifest-generator"]) == {"S3JobManifestGenerator": wanted}
    # With this option, the CLI checks the arguments against its model, and sends nothing.
    admin.run(shlex.join(["aws", *arguments, "--generate-cli-skeleton", "output"]))


def test_an_upgrade_from_the_release_keeps_buckets_queues_and_what_is_in_them(admin):
    released = (ROOT / "tests/release/template.yaml").read_text()
    (admin.checkout / "released.yaml").write_text(
        released.replace("CodeUri: .", "CodeUri: .aws-sam/build/SolverFunction")
    )
    admin.run("sam deploy -t released.yaml --parameter-overrides MemorySize=2048")
    old = Stack(admin)
    old.upload("current.in", CYCLE)
    old.upload("outdated.in", SNAKE)
    old.await_answer("current.in", "cykel")
    old.await_answer("outdated.in", "7")
    current = old.result("current.in")
    mark_as_solved_by("0.1.0", old, "outdated.in")
    admin.client("sqs").send_message(
        QueueUrl=old.outputs["DeadLetterQueueUrl"],
        MessageBody=message_for(Upload(old.puzzles, "dead.in")),
    )
    created = creation_times(old)

    assert "Queued 1 of 2" in admin.run(manual.block("deploy", "sam deploy\npuzzledrop backfill"))
    new = Stack(admin)
    assert old.outputs.items() <= new.outputs.items()
    assert old.resources.items() <= new.resources.items()
    assert creation_times(new) == created  # MiniStack would give a new queue the same name
    assert new.parameters["MemorySize"] == "2048"
    assert new.messages("DeadLetterQueueUrl") == 1
    assert new.result("current.in") == current
    eventually(lambda: new.result("outdated.in")["solver_version"] == current["solver_version"])

    # The release sent no event for a deleted version.
    version = new.upload("current.in", SUSHI)
    new.await_answer("current.in", "sushi")
    new.s3.delete_object(Bucket=new.puzzles, Key="current.in", VersionId=version)
    new.await_answer("current.in", "cykel")


def test_deleting_one_of_two_stacks_leaves_the_other_its_bundle(admin):
    with (admin.checkout / "samconfig.toml").open("a") as config:
        config.write("\n" + manual.block("deploy", "[staging.deploy.parameters]"))
    admin.run("sam deploy")
    admin.run(manual.block("deploy", "sam deploy --config-env"))
    first, second = Stack(admin), Stack(admin, "puzzledrop-staging")
    (bucket, kept), (_, removed) = bundle_of(first), bundle_of(second)

    admin.detach_policies(second.name)
    admin.run(manual.block("deploy", "sam delete --config-env"), typed=YES)
    assert kept in first.keys(bucket)
    assert removed not in first.keys(bucket)
    first.upload("a.in", CYCLE)
    first.await_answer("a.in", "cykel")


def test_kept_buckets_serve_a_new_stack_and_can_then_be_removed(admin):
    admin.run("sam deploy")
    old = Stack(admin)
    old.upload("old.in", SUSHI)
    old.upload("old.in", SAMURAI)
    old.await_answer("old.in", "samuraj")
    admin.detach_policies()
    admin.run(manual.block("deploy", "sam delete --stack-name"), typed=YES)
    assert old.outputs["QueueUrl"] not in admin.client("sqs").list_queues().get("QueueUrls", [])

    report = admin.run(
        manual.block("existing-bucket", "ExistingResultsBucket=", **old.placeholders)
    )
    assert answers_in(report) == ["samuraj"]
    new = Stack(admin)
    assert (new.puzzles, new.results) == (old.puzzles, old.results)
    version = new.upload("old.in", CYCLE)
    new.await_answer("old.in", "cykel")
    new.s3.delete_object(Bucket=new.puzzles, Key="old.in", VersionId=version)
    new.await_answer("old.in", "samuraj")

    admin.detach_policies()
    admin.run("sam delete --no-prompts")
    assert new.puzzles in admin.run("aws s3 ls")
    assert "BucketNotEmpty" in admin.run(f"aws s3 rb --force s3://{new.puzzles}", status=1)
    assert "No live stack names this bucket" in remove_buckets(new)
    assert not {new.puzzles, new.results}.intersection(admin.run("aws s3 ls").split())


def test_a_queue_on_the_topic_hears_of_a_result_and_of_no_link(admin):
    admin.run(manual.block("programs", "ResultEvents=on"))
    stack, sqs = Stack(admin), admin.client("sqs")
    url = sqs.create_queue(QueueName="listener")["QueueUrl"]
    arn = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]["QueueArn"]
    allow = {"Effect": "Allow", "Principal": {"Service": "sns.amazonaws.com"}, "Resource": arn}
    policy = {"Version": "2012-10-17", "Statement": [allow | {"Action": "sqs:SendMessage"}]}
    sqs.set_queue_attributes(QueueUrl=url, Attributes={"Policy": json.dumps(policy)})
    topic = stack.outputs["ResultsTopicArn"]
    admin.client("sns").subscribe(TopicArn=topic, Protocol="sqs", Endpoint=arn)

    stack.s3.put_object(
        Bucket=stack.results, Key=links.invitation_key("", "ann.secret"), Body=b"{}"
    )
    stack.upload("heard.in", CYCLE)
    stack.await_answer("heard.in", "cykel")
    heard = eventually(
        lambda: sqs.receive_message(QueueUrl=url, MaxNumberOfMessages=10).get("Messages")
    )
    notices = [json.loads(json.loads(message["Body"])["Message"]) for message in heard]
    keys = [record["s3"]["object"]["key"] for each in notices for record in each.get("Records", [])]
    assert keys == ["heard.in.json"]


def remove_buckets(stack):
    command = manual.block("deploy", "remove-bucket.sh", **stack.placeholders)
    return stack.admin.run(command, typed=f"{stack.puzzles}\n{stack.results}\n")


def arguments_of_the_job(admin, script):
    """No emulator has Batch Operations, so a shell function prints what `aws` would be given."""
    printer = r"""aws() {
        if [ "$1" = s3control ]; then printf '%s\0' "$@"; else command aws "$@"; fi
    }"""
    return admin.run(f"{printer}\n{script}").split("\0")[:-1]


def mark_as_solved_by(version, stack, key):
    where = {"Bucket": stack.results, "Key": f"{key}.json"}
    metadata = stack.s3.head_object(**where)["Metadata"] | {"solver-version": version}
    body = json.dumps(stack.result(key) | {"solver_version": version})
    stack.s3.put_object(**where, Body=body.encode(), Metadata=metadata)


def creation_times(stack):
    sqs = stack.admin.client("sqs")
    urls = (stack.outputs[name] for name in ("QueueUrl", "DeadLetterQueueUrl"))
    replies = (sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"]) for url in urls)
    return [reply["Attributes"]["CreatedTimestamp"] for reply in replies]


def bundle_of(stack):
    cloudformation = stack.admin.client("cloudformation")
    template = cloudformation.get_template(StackName=stack.name, TemplateStage="Processed")
    code = template["TemplateBody"]["Resources"]["SolverFunction"]["Properties"]["Code"]
    return code["S3Bucket"], code["S3Key"]
