"""What the stack's policies let a submitter and an operator do, and what they refuse."""

import json
from itertools import product

from puzzledrop.store.drop_keys import DROPS, EXERCISES, INVITATIONS, RECORDS, USAGE
from tests.support.template.cloudformation import (
    ACCOUNT,
    REGION,
    STACK_ID,
    Deployment,
    each_deployment,
)
from tests.support.template.policies import effects, listed, statements

ON_OBJECTS = ("s3:GetObject", "s3:GetObjectVersion", "s3:PutObject", "s3:DeleteObject")
LISTINGS = ("s3:ListBucket", "s3:ListBucketVersions")
STACK = f"arn:aws:cloudformation:{REGION}:{ACCOUNT}:stack/My-Stack/{STACK_ID}"


def buckets(stack):
    return [f"arn:aws:s3:::{stack.bucket(name)}" for name in ("PuzzleBucket", "ResultsBucket")]


def decide(stack, who, action, resource, context=None):
    return effects(statements([stack[f"{who}Policy"]]), action, resource, context or {})


def needs_of_a_submitter(stack, folder):
    puzzles, results = buckets(stack)
    has_page = stack.parameters["DropPage"] == "on"
    listing = {"s3:prefix": folder}
    if has_page and folder == stack.parameters["PuzzlePrefix"]:
        listing["s3:delimiter"] = "/"
    needs = [
        ("cloudformation:DescribeStacks", STACK),
        ("s3:PutObject", f"{puzzles}/{folder}a"),
        ("s3:ListBucketVersions", puzzles, listing),
        ("s3:GetObject", f"{results}/{folder}a.json"),
        ("s3:ListBucket", results, listing),
    ]
    if not has_page:
        needs.append(("s3:ListBucket", results))  # so a result that is yet to come answers 404
    key = stack.parameters["KmsKeyArn"]
    if key:
        through_s3 = {"kms:ViaService": f"s3.{REGION}.amazonaws.com"}
        needs += [("kms:Decrypt", key, through_s3), ("kms:GenerateDataKey", key, through_s3)]
    return needs


def actions_allowed(stack, who):
    allowing = [item for item in statements([stack[f"{who}Policy"]]) if item["Effect"] == "Allow"]
    return {action for item in allowing for action in listed(item["Action"])}


@each_deployment()
def test_a_submitter_can_upload_and_read_results_and_no_more(stack):
    prefix = stack.parameters["PuzzlePrefix"]
    puzzles, results = buckets(stack)
    for folder in (prefix, f"{prefix}drops-of-rain/", f"{prefix}mine/drops/"):
        needs = needs_of_a_submitter(stack, folder)
        assert [need for need in needs if decide(stack, "Submitter", *need) != {"Allow"}] == []
    assert actions_allowed(stack, "Submitter") == {need[0] for need in needs}
    assert not decide(stack, "Submitter", "s3:GetObject", f"{puzzles}/{prefix}a")
    assert not decide(stack, "Submitter", "s3:PutObject", f"{results}/{prefix}a.json")


@each_deployment()
def test_a_submitter_is_denied_all_that_lies_below_drops(stack):
    for bucket in buckets(stack):
        for name in (DROPS, f"{DROPS}class/visitor/", *RECORDS):
            folder = stack.parameters["PuzzlePrefix"] + name
            for action in ON_OBJECTS:
                assert "Deny" in decide(stack, "Submitter", action, f"{bucket}/{folder}a")
            for action in LISTINGS:
                assert "Deny" in decide(stack, "Submitter", action, bucket, {"s3:prefix": folder})


@each_deployment(having="DropPage")
def test_no_listing_that_a_submitter_may_make_shows_a_name_below_drops(stack):
    drops = stack.parameters["PuzzlePrefix"] + DROPS
    key = f"{drops}class/visitor/ann.txt"
    prefixes = [None, *(key[:length] for length in range(len(key) + 1))]
    policy = statements([stack["SubmitterPolicy"]])
    for bucket, action in product(buckets(stack), LISTINGS):
        for prefix, delimiter in product(prefixes, (None, "", "/", "t")):
            request = {"s3:prefix": prefix, "s3:delimiter": delimiter}
            if effects(policy, action, bucket, request) == {"Allow"}:
                assert drops.startswith(shown_of(key, prefix or "", delimiter)), request


def shown_of(key, prefix, delimiter):
    """S3 cuts a key off after the first delimiter that follows the prefix."""
    if not delimiter:
        return key
    folder, found, _ = key.removeprefix(prefix).partition(delimiter)
    return prefix + folder + found


@each_deployment()
def test_an_operator_needs_no_other_policy_and_cannot_forge_a_result(stack):
    prefix = stack.parameters["PuzzlePrefix"]
    puzzles, results = buckets(stack)
    log = f"arn:aws:logs:{REGION}:{ACCOUNT}:log-group:{stack.outputs['LogGroupName']}"
    needs = needs_of_a_submitter(stack, prefix) + needs_of_a_submitter(stack, prefix + DROPS)
    needs += [
        ("cloudformation:ListStackResources", STACK),
        ("s3:GetObject", f"{puzzles}/{prefix}a"),
        ("s3:ListBucket", puzzles),
        ("s3:ListBucket", results),
        ("s3:ListBucketVersions", puzzles, {"s3:prefix": prefix}),
        ("s3:GetBucketNotification", puzzles),
        ("s3:PutBucketNotification", puzzles),
        ("s3:ListBucketVersions", results, {"s3:prefix": prefix + EXERCISES}),
        ("sns:ListSubscriptionsByTopic", stack.ref("AlarmTopic")),
        ("logs:FilterLogEvents", log),
        ("logs:FilterLogEvents", f"{log}:log-stream:a"),
        ("lambda:ListEventSourceMappings", "*"),
        ("lambda:GetAccountSettings", "*"),
        ("events:DescribeRule", "*"),
        ("cloudwatch:DescribeAlarms", "*"),
    ]
    for action in ("InvokeFunction", "GetFunctionConfiguration"):
        for function in stack.resources.keys() & {"SolverFunction", "SweepFunction"}:
            needs.append((f"lambda:{action}", stack.arn(function)))
    for action in ("GetQueueAttributes", "SendMessage"):
        needs.append((f"sqs:{action}", stack.arn("UploadQueue")))
    for action in ("GetQueueAttributes", "ReceiveMessage", "ChangeMessageVisibility"):
        needs.append((f"sqs:{action}", stack.arn("DeadLetterQueue")))
    for action in ("DeleteMessage", "PurgeQueue"):
        needs.append((f"sqs:{action}", stack.arn("DeadLetterQueue")))
    for action in ("s3:PutObject", "s3:DeleteObject"):
        needs.append((action, f"{results}/{prefix}{INVITATIONS}a"))
        needs.append((action, f"{results}/{prefix}{EXERCISES}a"))
    for action in ("s3:DeleteObject", "s3:DeleteObjectVersion"):
        needs.append((action, f"{puzzles}/{prefix}{EXERCISES}a"))
        needs.append((action, f"{results}/{prefix}{EXERCISES}a"))
        needs.append((action, f"{results}/{prefix}{USAGE}.exercises/a"))

    assert [need for need in needs if decide(stack, "Operator", *need) != {"Allow"}] == []
    assert actions_allowed(stack, "Operator") == {need[0] for need in needs}
    assert not decide(stack, "Operator", "s3:PutObject", f"{results}/{prefix}a.json")
    assert not decide(stack, "Operator", "s3:DeleteObject", f"{puzzles}/{prefix}a")
    assert not decide(stack, "Operator", "sqs:PurgeQueue", stack.arn("UploadQueue"))


@each_deployment(having="DropPage")
def test_an_operator_can_read_the_pages_log(stack):
    name = stack.outputs["DropLogGroupName"]
    log = f"arn:aws:logs:{REGION}:{ACCOUNT}:log-group:{name}"
    assert name == stack["DropFunction"]["LoggingConfig"]["LogGroup"]
    assert decide(stack, "Operator", "logs:FilterLogEvents", log) == {"Allow"}
    assert decide(stack, "Operator", "logs:FilterLogEvents", f"{log}:log-stream:a") == {"Allow"}
    assert not decide(stack, "Submitter", "logs:FilterLogEvents", log)


@each_deployment(having="PuzzlePrefix")
def test_neither_policy_reaches_an_object_outside_the_prefix(stack):
    for who in ("Submitter", "Operator"):
        for bucket in buckets(stack):
            for action in ON_OBJECTS:
                assert not decide(stack, who, action, f"{bucket}/elsewhere/a")
                assert not decide(stack, who, action, f"{bucket}/{EXERCISES}a")
            assert not decide(stack, who, "s3:ListBucketVersions", bucket, {"s3:prefix": ""})


def test_with_the_longest_names_both_policies_fit_iams_limit():
    stack = Deployment(
        {
            "DropPage": "on",
            "PuzzlePrefix": "p" * 200,
            "ExistingPuzzleBucket": "a" * 63,
            "ExistingResultsBucket": "b" * 63,
            "KmsKeyArn": f"arn:aws:kms:{REGION}:{ACCOUNT}:key/{STACK_ID}",
        }
    )
    for policy in stack.all("IAM::ManagedPolicy"):
        assert len(json.dumps(policy["PolicyDocument"], separators=(",", ":"))) <= 6144
