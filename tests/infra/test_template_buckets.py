"""The stack's own buckets keep their data private and safe, and it leaves other buckets alone."""

import re
from fnmatch import fnmatchcase

from tests.support.template.cloudformation import (
    ACCOUNT,
    DEFAULTS,
    STACK_ID,
    Deployment,
    each_deployment,
)
from tests.support.template.policies import effects, statements

BUCKETS = ("PuzzleBucket", "ResultsBucket")
# None of these removes or archives a current object.
HARMLESS_IN_A_LIFECYCLE = {
    *("Id", "Status", "NoncurrentVersionExpiration"),
    *("ExpiredObjectDeleteMarker", "AbortIncompleteMultipartUpload"),
}


def own_buckets(stack):
    return [name for name in BUCKETS if not stack.parameters[f"Existing{name}"]]


@each_deployment()
def test_no_bucket_or_policy_is_made_for_a_bucket_that_exists(stack):
    names = sorted(map(stack.ref, own_buckets(stack)))
    assert sorted(bucket["BucketName"] for bucket in stack.all("S3::Bucket")) == names
    assert sorted(policy["Bucket"] for policy in stack.all("S3::BucketPolicy")) == names


@each_deployment()
def test_its_buckets_are_private_encrypted_and_tls_only(stack):
    for name in own_buckets(stack):
        assert list(stack[name]["PublicAccessBlockConfiguration"].values()) == [True] * 4
        (encryption,) = stack[name]["BucketEncryption"]["ServerSideEncryptionConfiguration"]
        assert encryption["ServerSideEncryptionByDefault"] == {"SSEAlgorithm": "AES256"}
        policy, arn = statements([stack[f"{name}Policy"]]), stack.arn(name)
        for action, resource in (("s3:ListBucket", arn), ("s3:PutObject", f"{arn}/a")):
            assert effects(policy, action, resource, {"aws:SecureTransport": "false"}) == {"Deny"}
        for item in policy:  # nothing else is denied, and nothing is allowed
            assert (item["Effect"], item["Action"]) == ("Deny", "s3:*")
            assert item["Condition"] == {"Bool": {"aws:SecureTransport": "false"}}


@each_deployment()
def test_its_buckets_keep_their_data(stack):
    for name in own_buckets(stack):
        for kept in (stack.resources[name], stack.resources[f"{name}Policy"]):
            assert kept["DeletionPolicy"] == "RetainExceptOnCreate"
            assert kept["UpdateReplacePolicy"] == "Retain"
        rules = stack[name]["LifecycleConfiguration"]["Rules"]
        assert set().union(*rules) <= HARMLESS_IN_A_LIFECYCLE
        enabled = [rule for rule in rules if rule["Status"] == "Enabled"]
        assert any("AbortIncompleteMultipartUpload" in rule for rule in enabled)
    if "PuzzleBucket" in own_buckets(stack):
        assert stack["PuzzleBucket"]["VersioningConfiguration"] == {"Status": "Enabled"}


def test_a_buckets_name_never_changes_and_always_fits():
    """A new name would give every deployed stack a new, empty bucket."""
    names = [f"puzzledrop-{word}-{STACK_ID}" for word in ("puzzles", "results")]
    assert list(map(DEFAULTS.ref, BUCKETS)) == names
    for prefix in ("A", "-a", "a_b", *("a" * length for length in range(30))):
        stack = Deployment({"NamePrefix": prefix})
        is_valid = all(re.fullmatch("[a-z0-9][a-z0-9-]{2,62}", stack.ref(b)) for b in BUCKETS)
        assert stack.is_accepted() == is_valid


@each_deployment()
def test_a_browser_may_post_only_from_the_page_and_only_to_the_puzzles(stack):
    rules = {name: stack[name].get("CorsConfiguration") for name in own_buckets(stack)}
    if "PuzzleBucket" in rules and stack.parameters["DropPage"] == "on":
        (rule,) = rules.pop("PuzzleBucket")["CorsRules"]
        (origins,) = rule["AllowedOrigins"]
        assert rule["AllowedMethods"] == ["POST"]
        assert origins.count("*") <= 1
        assert fnmatchcase(stack.outputs["DropPageUrl"].rstrip("/"), origins)
        assert not fnmatchcase("https://example.com", origins)
    assert not any(rules.values())


def test_results_are_announced_only_if_asked_and_only_the_bucket_may_publish():
    assert "NotificationConfiguration" not in DEFAULTS["ResultsBucket"]
    stack = Deployment({"ResultEvents": "on"})
    (rule,) = stack["ResultsBucket"]["NotificationConfiguration"]["TopicConfigurations"]
    assert rule["Filter"] == {"S3Key": {"Rules": [{"Name": "suffix", "Value": ".json"}]}}
    assert rule["Topic"] == stack.outputs["ResultsTopicArn"]
    assert "ResultsTopicPolicy" in str(stack.resources["ResultsBucket"]["Metadata"])
    policy = statements([stack["ResultsTopicPolicy"]])
    for bucket, granted in (("ResultsBucket", {"Allow"}), ("PuzzleBucket", set())):
        sender = {"aws:SourceArn": stack.arn(bucket), "aws:SourceAccount": ACCOUNT}
        sender["service"] = "s3.amazonaws.com"
        assert effects(policy, "sns:Publish", rule["Topic"], sender) == granted
