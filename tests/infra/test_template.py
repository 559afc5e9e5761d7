"""The template as a whole, its functions and its outputs."""

import pytest

from infra import build_bundle
from puzzledrop.local import load_template
from solver.files import limits
from tests.support.samples import ROOT
from tests.support.template.cloudformation import REGION, Deployment, each_deployment, source
from tests.support.template.policies import listed

# One more setting can undo any relation: a filter on the trigger, a KMS key on the topic or a
# queue, a unit on an alarm. So whoever adds a setting must test its effect, and then list it.
UNDERSTOOD = {
    "S3::Bucket": """BucketName VersioningConfiguration NotificationConfiguration CorsConfiguration
        BucketEncryption PublicAccessBlockConfiguration LifecycleConfiguration""",
    "S3::BucketPolicy": "Bucket PolicyDocument",
    "SQS::Queue": "SqsManagedSseEnabled VisibilityTimeout MessageRetentionPeriod RedrivePolicy",
    "SQS::QueuePolicy": "Queues PolicyDocument",
    "Events::Rule": "EventPattern ScheduleExpression Targets State",
    "Lambda::Function": """Code Handler Runtime Architectures MemorySize Timeout Role LoggingConfig
        Environment""",
    "Lambda::EventSourceMapping": """EventSourceArn FunctionName Enabled BatchSize ScalingConfig
        FunctionResponseTypes""",
    "Lambda::EventInvokeConfig": "FunctionName Qualifier MaximumRetryAttempts",
    "Lambda::Url": "TargetFunctionArn AuthType",
    "Lambda::Permission": """FunctionName Action Principal SourceArn FunctionUrlAuthType
        InvokedViaFunctionUrl""",
    "IAM::ManagedPolicy": "PolicyDocument",
    "IAM::Role": "AssumeRolePolicyDocument Policies",
    "Logs::LogGroup": "RetentionInDays",
    "SNS::Topic": "DisplayName",
    "SNS::TopicPolicy": "Topics PolicyDocument",
    "SNS::Subscription": "TopicArn Protocol Endpoint",
    "CloudWatch::Alarm": """AlarmDescription Namespace MetricName Dimensions Statistic Period
        EvaluationPeriods DatapointsToAlarm ComparisonOperator Threshold TreatMissingData
        ActionsEnabled AlarmActions OKActions InsufficientDataActions""",
}


@each_deployment()
def test_the_parameters_are_accepted_and_every_reference_and_setting_is_understood(stack):
    assert stack.is_accepted()
    for name, resource in stack.resources.items():
        understood = UNDERSTOOD[resource["Type"].removeprefix("AWS::")].split()
        assert stack[name].keys() <= {"Description", "Tags", *understood}, name
        assert set(listed(resource.get("DependsOn", []))) <= stack.resources.keys()


@pytest.mark.parametrize(
    "parameters",
    [
        {"ExistingPuzzleBucket": "same", "ExistingResultsBucket": "same"},
        {"ExistingPuzzleBucket": "*"},  # each of these would widen the roles
        {"ExistingResultsBucket": "*"},
        {"ExistingResultsBucket": "theirs", "ResultEvents": "on"},
        {"PuzzlePrefix": "*"},
        {"KmsKeyArn": "*"},
        {"SweepSchedule": "hourly"},
        {"SweepSchedule": "rate(6 hour)"},
        {"SweepSchedule": "rate(1 hours)"},
        {"SweepSchedule": "rate(0 days)"},
        {"SweepSchedule": "cron(0 3 * * *)"},
        {"SweepSchedule": "cron(0 3 * * * *)"},
        {"SweepSchedule": "cron(0 3 ? * ? *)"},
        {"SweepSchedule": "rate(1"},  # what SAM makes of a schedule without its quotes
        {"MaximumConcurrency": 1},  # Lambda's least is 2
        {"MemorySize": 512},  # less than a third of a core is too slow for the slowest archive
    ],
    ids=str,
)
def test_parameters_that_cannot_work_are_refused(parameters):
    assert not Deployment(parameters).is_accepted()


@pytest.mark.parametrize(
    "schedule",
    ["rate(1 day)", "rate(2 hours)", "rate(10 minutes)", "cron(0/15 8-17 ? * MON-FRI *)"],
)
def test_a_schedule_that_eventbridge_takes_is_accepted(schedule):
    assert Deployment({"SweepSchedule": schedule}).is_accepted()


@each_deployment()
def test_the_functions_fit_the_bundle_and_the_limits(stack):
    largest = limits.MAX_PACKED_BYTES + limits.MAX_UNPACKED_BYTES + limits.MAX_RESULT_BYTES
    for function in stack.all("Lambda::Function"):
        assert function["Runtime"] == f"python{build_bundle.RUNTIME}"
        assert function["Architectures"] == [stack.parameters["Architecture"]]
        assert function["LoggingConfig"].keys() == {"LogGroup"}  # a level would hide lines
        assert function["MemorySize"] << 20 >= 2 * largest
        assert function["Timeout"] >= 15  # a request to S3 may take 13 s to fail
    for name in stack.resources.keys() & build_bundle.CONTENTS.keys():
        assert stack[name]["Handler"].replace(".", "/").startswith(build_bundle.CONTENTS[name])
    # The slowest archive takes 100 s on a whole, quiet core, which is 1,769 MB.
    least_memory = source()["Parameters"]["MemorySize"]["MinValue"]
    assert 1.5 * 100 * 1769 / least_memory <= stack["SolverFunction"]["Timeout"] <= 900
    assert stack["SolverFunction"]["MemorySize"] == stack.parameters["MemorySize"]
    for group in stack.all("Logs::LogGroup"):
        assert group["RetentionInDays"] == stack.parameters["LogRetentionDays"]


def test_sam_builds_each_function_with_the_makefile():
    targets = [line.partition(":")[0] for line in (ROOT / "Makefile").read_text().splitlines()]
    for name, resource in load_template()["Resources"].items():
        if resource["Type"] == "AWS::Serverless::Function":
            assert resource["Metadata"]["BuildMethod"] == "makefile"
            assert resource["Properties"]["CodeUri"] == "."
            assert any(f"build-{name}" in line.split() for line in targets if line[:1] == "b")


@each_deployment()
def test_only_the_page_is_public_and_only_when_it_is_on(stack):
    urls, permissions = stack.all("Lambda::Url"), stack.all("Lambda::Permission")
    functions = stack.all("Lambda::Function")
    if stack.parameters["SweepSchedule"]:
        permissions.remove(stack["SweepPermission"])  # only its rule has that one
        functions.remove(stack["SweepFunction"])
    if "DropPage" not in stack.overrides:
        assert urls == []
        assert permissions == []
        assert functions == [stack["SolverFunction"]]
        return
    assert urls == [{"TargetFunctionArn": stack.arn("DropFunction"), "AuthType": "NONE"}]
    anyone = {"FunctionName": stack.ref("DropFunction"), "Principal": "*"}
    assert sorted(permissions, key=lambda permission: permission["Action"]) == [
        anyone | {"Action": "lambda:InvokeFunction", "InvokedViaFunctionUrl": True},
        anyone | {"Action": "lambda:InvokeFunctionUrl", "FunctionUrlAuthType": "NONE"},
    ]


@each_deployment()
def test_the_outputs_name_what_the_commands_work_on(stack):
    expected = {
        "PuzzleBucketName": stack.bucket("PuzzleBucket"),
        "ResultsBucketName": stack.bucket("ResultsBucket"),
        "QueueUrl": stack.ref("UploadQueue"),
        "DeadLetterQueueUrl": stack.ref("DeadLetterQueue"),
        "FunctionName": stack.ref("SolverFunction"),
        "FunctionArn": stack.arn("SolverFunction"),
        "AlarmTopicArn": stack.ref("AlarmTopic"),
        "SubmitterPolicyArn": stack.ref("SubmitterPolicy"),
        "OperatorPolicyArn": stack.ref("OperatorPolicy"),
        "LogGroupName": stack["SolverFunction"]["LoggingConfig"]["LogGroup"],
    }
    assert {name: stack.outputs[name] for name in expected} == expected
    has_url = stack.outputs.get("DropPageUrl", "").endswith(f".lambda-url.{REGION}.on.aws/")
    assert has_url == ("DropPage" in stack.overrides)


@pytest.mark.slow
def test_the_lint_passes_the_template_and_catches_what_only_shows_after_the_transform():
    from infra import lint_template  # slow to import

    assert lint_template.findings(load_template()) == []
    broken = load_template()
    resources = broken["Resources"]
    resources["UploadQueue"]["Properties"]["VisibilityTimeout"] = 30
    resources["UploadQueuePolicy"]["DependsOn"] = "PuzzleBucket"
    assert {"E3004", "E3505"} <= {finding[:5] for finding in lint_template.findings(broken)}


def test_every_deploy_that_saves_its_settings_names_its_region():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*/*.md")]
    lines = [line for page in pages for line in page.read_text("utf-8").splitlines()]
    saving = [line for line in lines if line.startswith("sam deploy") and "--save-params" in line]
    assert saving
    assert [line for line in saving if "--region REGION" not in line] == []
