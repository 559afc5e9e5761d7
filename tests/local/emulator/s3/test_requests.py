"""Conditions hold, and a bad request gets a 4xx."""

import pytest
import requests

from tests.support.stack.s3_calls import refused, upload_parts, version_ids

A = {"Bucket": "puzzles", "Key": "a"}
B = {"Bucket": "puzzles", "Key": "b"}
BAD_REQUESTS = [
    ("GET", "puzzles?max-keys=x", ""),
    ("GET", "puzzles?list-type=2&max-keys=-1", ""),
    ("GET", "puzzles?versions&max-keys=1.5", ""),
    ("GET", "puzzles?versions&version-id-marker=1", ""),
    ("GET", "puzzles?encoding-type=rot13", ""),
    ("GET", "puzzles/a?partNumber=x", ""),
    ("GET", "puzzles/a?uploadId={upload}&max-parts=x", ""),
    ("POST", "puzzles/a?uploadId={upload}", ""),
    ("POST", "puzzles/a?uploadId={upload}", "<CompleteMultipartUpload/>"),
    ("POST", "puzzles/a?uploadId={upload}", "<a><Part><PartNumber>x</PartNumber></Part></a>"),
    ("POST", "puzzles/a?restore", "<a/>"),
    ("POST", "puzzles/a", ""),
    ("POST", "puzzles?delete", "<Delete"),
    ("POST", "puzzles?delete", "<Delete><Object/></Delete>"),
    ("POST", "puzzles?delete", "<Delete><Object><Key/></Object></Delete>"),
    ("PUT", "puzzles/a?uploadId={upload}", "part"),
    ("PUT", "puzzles/a?uploadId={upload}&partNumber=x", "part"),
    ("PUT", "puzzles/b?uploadId={upload}&partNumber=1", "part"),
    ("PUT", "puzzles/a?tagging", "tags"),
    ("PUT", "puzzles/" + "k" * 1025, ""),
    ("PUT", "puzzles?versioning", "<Status>Off</Status>"),
    ("PUT", "puzzles?lifecycle", "<a/>"),
]


def test_a_bad_request_gets_a_4xx_and_changes_nothing(paused, s3):
    version = paused.upload("a", b"a")
    upload = s3.create_multipart_upload(**A)["UploadId"]
    for method, path, body in BAD_REQUESTS:
        url = f"{paused.url}/{path.format(upload=upload)}"
        reply = requests.request(method, url, data=body, timeout=30)
        assert 400 <= reply.status_code < 500, (method, path, body)
        assert "<Code>" in reply.text
    assert version_ids(s3, "puzzles") == [version]
    assert s3.get_bucket_versioning(Bucket="puzzles")["Status"] == "Enabled"


def test_a_bad_request_to_the_queue_gets_a_4xx(paused):
    for action in ("ReceiveMessage", "SendMessage"):
        headers = {
            "X-Amz-Target": f"AmazonSQS.{action}",
            "Content-Type": "application/x-amz-json-1.0",
        }
        assert requests.post(paused.url, "{", headers=headers, timeout=30).status_code == 400


def test_grants_go_to_the_version_that_is_named(paused, s3):
    older = paused.upload("a", b"")
    paused.upload("a", b"")
    s3.put_object_acl(**A, VersionId=older, ACL="public-read")
    assert len(s3.get_object_acl(**A, VersionId=older)["Grants"]) == 2
    assert len(s3.get_object_acl(**A)["Grants"]) == 1


def test_a_delete_of_many_says_which_were_delete_markers(s3):
    def delete(**named):
        return s3.delete_objects(Bucket="puzzles", Delete={"Objects": [named]})["Deleted"][0]

    marker = delete(Key="a")["DeleteMarkerVersionId"]
    assert delete(Key="a", VersionId=marker)["DeleteMarker"]


def test_a_multipart_upload_has_the_default_grants_and_one_event(paused, s3):
    s3.complete_multipart_upload(**upload_parts(s3, A, b"a"))
    assert paused.waiting() == 1
    assert [grant["Permission"] for grant in s3.get_object_acl(**A)["Grants"]] == ["FULL_CONTROL"]


def test_parts_must_be_listed_in_order(s3):
    completion = upload_parts(s3, A, b"one", b"two")
    completion["MultipartUpload"]["Parts"].reverse()
    with refused("InvalidPartOrder"):
        s3.complete_multipart_upload(**completion)


@pytest.mark.parametrize("way", ["put", "copy", "multipart"])
def test_each_way_to_write_heeds_its_conditions(s3, way):
    s3.put_object(**B, Body=b"new")
    completion = upload_parts(s3, A, b"new")
    call, arguments = {
        "put": (s3.put_object, A | {"Body": b"new"}),
        "copy": (s3.copy_object, A | {"CopySource": B}),
        "multipart": (s3.complete_multipart_upload, completion),
    }[way]
    with refused("NoSuchKey"):
        call(**arguments, IfMatch='"any"')
    etag = s3.put_object(**A, Body=b"old")["ETag"]
    for condition in ({"IfMatch": '"other"'}, {"IfNoneMatch": "*"}):
        with refused("PreconditionFailed"):
            call(**arguments, **condition)
    call(**arguments, IfMatch=etag)
    assert s3.get_object(**A)["Body"].read() == b"new"


def test_a_copy_heeds_the_conditions_on_its_source(s3):
    etag = s3.put_object(**A, Body=b"a")["ETag"]
    for condition in (
        {"CopySourceIfMatch": '"other"'},
        {"CopySourceIfNoneMatch": etag},
        {"CopySourceIfUnmodifiedSince": "2001-01-01"},
        {"CopySourceIfModifiedSince": "2999-01-01"},
    ):
        with refused("PreconditionFailed"):
            s3.copy_object(**B, CopySource=A, **condition)
    copied = s3.copy_object(**B, CopySource=A, CopySourceIfMatch=etag)
    assert copied["CopyObjectResult"]["ETag"] == etag


@pytest.mark.parametrize(
    ("wanted", "code"), [("bytes=0-5", "InvalidRange"), ("0-2", "InvalidArgument")]
)
def test_a_part_is_copied_only_from_a_range_that_exists(s3, wanted, code):
    s3.put_object(**A, Body=b"12345")
    upload = B | {"UploadId": s3.create_multipart_upload(**B)["UploadId"]}
    with refused(code):
        s3.upload_part_copy(**upload, PartNumber=1, CopySource=A, CopySourceRange=wanted)


@pytest.mark.parametrize(
    ("bad", "code"),
    [
        ({"Tagging": "aws:a=1"}, "InvalidTag"),
        ({"Tagging": "a" * 129 + "=1"}, "InvalidTag"),
        ({"Tagging": "&".join(f"{number}=1" for number in range(11))}, "BadRequest"),
        ({"ACL": "unknown"}, "InvalidArgument"),
    ],
)
def test_a_write_with_bad_tags_or_grants_replaces_nothing(s3, bad, code):
    s3.put_object(**A, Body=b"old")
    s3.put_object(**B, Body=b"new")
    with refused(code):
        s3.put_object(**A, Body=b"new", **bad)
    with refused(code):
        s3.copy_object(**A, CopySource=B, TaggingDirective="REPLACE", **bad)
    with refused(code):
        s3.create_multipart_upload(**A, **bad)
    assert s3.get_object(**A)["Body"].read() == b"old"


def test_an_unknown_call_is_not_taken_for_a_write_or_a_delete(paused, s3):
    version = paused.upload("a", b"a")
    s3.create_bucket(Bucket="empty")
    with refused("InvalidRequest"):
        s3.delete_bucket_metrics_configuration(Bucket="empty", Id="any")
    for method, query in [
        ("PUT", "renameObject"),
        ("DELETE", "annotation&annotationName=a"),
        ("DELETE", "versionId="),
    ]:
        reply = requests.request(method, f"{paused.url}/puzzles/a?{query}", timeout=30)
        assert reply.status_code == 400, query
    assert s3.head_object(**A)["VersionId"] == version
    assert s3.list_objects_v2(Bucket="empty")["KeyCount"] == 0


def test_a_copy_has_the_tags_of_its_source_and_no_others(s3):
    source = {"Bucket": "results", "Key": "why?not"}
    target = {"Bucket": "results", "Key": "target"}
    s3.put_object(**source, Tagging="new=1")
    s3.put_object(**target, Tagging="old=1")
    s3.copy_object(**source, CopySource=source, MetadataDirective="REPLACE")
    s3.copy_object(**target, CopySource=source)
    assert s3.get_object_tagging(**target)["TagSet"] == [{"Key": "new", "Value": "1"}]
