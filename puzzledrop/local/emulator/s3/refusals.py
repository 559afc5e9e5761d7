"""Refuses a request before it changes an object, where moto would do so afterwards or never."""

from urllib.parse import parse_qsl, urlparse

from moto.s3.exceptions import InvalidTagError
from moto.s3.responses import S3Response

from puzzledrop.local.emulator.s3.replies import bad_request

_MOST_TAGS = 10
_HEADERS_IN_QUERY = ("x-amz-", "content-")  # a presigned URL has them, and they may be empty


def check_is_plain(response: S3Response) -> None:
    """moto takes a call that it lacks, such as `DELETE ?metrics`, for a plain write or delete."""
    for name, value in parse_qsl(urlparse(response.uri).query, keep_blank_values=True):
        if not value and not name.lower().startswith(_HEADERS_IN_QUERY):
            message = f"The local bucket has no call {response.method} ?{name}."
            raise bad_request("InvalidRequest", message)


def check_tags_and_grants(response: S3Response) -> None:
    """These are moto's rules, which it applies only when it has replaced the object."""
    response._acl_from_headers(response.headers)
    tags = response._tagging_from_headers(response.headers)
    if len(tags) > _MOST_TAGS:
        raise bad_request("BadRequest", f"An object has at most {_MOST_TAGS} tags.")
    if any(name.startswith("aws") for name in tags):
        raise InvalidTagError("A tag's name cannot begin with aws.")
    tagger = response.backend.tagger
    if fault := tagger.validate_tags(tagger.convert_dict_to_tags_input(tags)):
        raise InvalidTagError(fault)
