"""Short forms of the S3 calls that the tests of the local bucket make."""

from contextlib import contextmanager

import pytest
from botocore.exceptions import ClientError


@contextmanager
def refused(code):
    with pytest.raises(ClientError) as caught:
        yield
    assert caught.value.response["Error"]["Code"] == code
    assert 400 <= caught.value.response["ResponseMetadata"]["HTTPStatusCode"] < 500


def set_versioning(s3, bucket, status):
    s3.put_bucket_versioning(Bucket=bucket, VersioningConfiguration={"Status": status})


def version_ids(s3, bucket):
    """Gives the ids of all versions, with each key's newest first."""
    return [
        each["VersionId"] for each in s3.list_object_versions(Bucket=bucket).get("Versions", [])
    ]


def upload_parts(s3, place, *bodies, **options):
    """Gives the arguments that complete the upload."""
    upload = place | {"UploadId": s3.create_multipart_upload(**place, **options)["UploadId"]}
    parts = []
    for number, body in enumerate(bodies, start=1):
        etag = s3.upload_part(**upload, PartNumber=number, Body=body)["ETag"]
        parts.append({"ETag": etag, "PartNumber": number})
    return upload | {"MultipartUpload": {"Parts": parts}}
