"""Puts this folder's functions in the place of moto's, and mends a few small things."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from moto.moto_server.utilities import RegexConverter
from moto.s3 import models, responses
from moto.s3.models import FakeDeleteMarker, FakeKey, S3Backend
from moto.s3.responses import S3Response
from moto.s3.utils import CaseInsensitiveDict  # type: ignore[attr-defined]

from puzzledrop.local.emulator.changes import note_look_up
from puzzledrop.local.emulator.http_server import ESCAPED_UNDERSCORE
from puzzledrop.local.emulator.key_store import KeyStore
from puzzledrop.local.emulator.s3 import checksums, copies, listings, objects, versioning
from puzzledrop.local.emulator.versions import read_body

_motos_look_up = S3Backend.get_object
_motos_set_metadata = FakeKey.set_metadata
_motos_value: Any = FakeKey.value


@contextmanager
def patched_s3() -> Iterator[None]:
    with (
        patch.multiple(
            S3Response,
            list_objects=listings.list_objects,
            list_objects_v2=listings.list_objects_v2,
            list_object_versions=listings.list_object_versions,
            copy_object=copies.copy_object,
            upload_part_copy=copies.upload_part_copy,
            put_object=objects.put_object,
            put_object_acl=objects.put_object_acl,
            delete_object=objects.delete_object,
            delete_bucket=objects.delete_bucket,
            upload_part=objects.upload_part,
            get_object=objects.get_object,
            head_object=objects.head_object,
            get_object_attributes=objects.get_object_attributes,
            _key_response=objects.key_response,
            _key_response_post=objects.post_object,
            _bucket_response=objects.bucket_response,
            _get_checksum=checksums.checksum_to_store,
            # moto 5.2.0 goes by the upload's content type, and so cannot refuse a JSON file.
            determine_response_protocol=lambda *_: "rest-xml",
        ),
        patch.multiple(
            S3Backend,
            put_bucket_versioning=versioning.put_bucket_versioning,
            put_object=versioning.put_object,
            delete_object=versioning.delete_object,
            delete_objects=versioning.delete_objects,
            get_object=_look_up_and_note,
        ),
        patch.multiple(
            FakeKey,
            value=property(read_body, _motos_value.fset),
            set_metadata=_set_metadata,
            set_acl=_set_grants,
        ),
        # To be deleted, and to be named in an event, a delete marker needs what an object has.
        patch.multiple(FakeDeleteMarker, dispose=lambda _: None, etag="", size=0, create=True),
        patch.object(models, "_VersionedKeyStore", KeyStore),
        patch.object(responses, "compute_checksum", _compute_checksum),
        patch.object(RegexConverter, "__init__", _match_line_ends_too),
    ):
        yield


def _match_line_ends_too(converter: Any, url_map: Any, pattern: str) -> None:
    """Without this, no request reaches a key with a line end in it."""
    converter.map = url_map
    converter.regex = f"(?s:{pattern})"


def _look_up_and_note(backend: S3Backend, bucket_name: str, *more: Any, **rest: Any) -> Any:
    """moto looks a version up before it changes its tags, grants, lock or restored copy."""
    stored = _motos_look_up(backend, bucket_name, *more, **rest)
    if isinstance(stored, FakeKey):
        note_look_up(bucket_name, stored)
    return stored


def _set_metadata(key: FakeKey, metadata: Any, replace: bool = False) -> None:
    """Undoes what `http_server.py` did to get underscores past waitress.

    moto would also keep a checksum's algorithm and type here, and pass them on to a copy.
    """
    named = {
        name.replace(ESCAPED_UNDERSCORE, "_"): value
        for name, value in metadata.items()
        if not name.lower().startswith("x-amz-checksum-")
    }
    _motos_set_metadata(key, CaseInsensitiveDict(named), replace)


def _set_grants(key: FakeKey, grants: Any) -> None:
    """A multipart upload that names none keeps the default ones."""
    key.acl = grants or key.acl


def _compute_checksum(body: bytes, algorithm: str) -> bytes:
    """moto's own gives a CRC32 for a CRC32C, and a SHA-256 for what it does not know."""
    return checksums.Checksum.of_body(algorithm, body).value.encode()
