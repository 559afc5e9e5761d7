"""A checksum is verified when it comes, and the one that is stored is true of the body."""

import base64
import hashlib
import io
import re
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from awscrt import checksums as crt  # type: ignore[import-untyped]
from moto.s3.responses import S3Response

from puzzledrop.local.emulator.s3.replies import bad_request

FULL_OBJECT = "FULL_OBJECT"
COMPOSITE = "COMPOSITE"  # the checksum of the parts' checksums


def _hash(name: str, body: bytes) -> bytes:
    return hashlib.new(name, body, usedforsecurity=False).digest()


_DIGESTS: dict[str, Callable[[bytes], bytes]] = {
    "CRC32": lambda body: zlib.crc32(body).to_bytes(4),
    "CRC32C": lambda body: crt.crc32c(body).to_bytes(4),
    "CRC64NVME": lambda body: crt.crc64nvme(body).to_bytes(8),
    **{name: partial(_hash, name.lower()) for name in ("MD5", "SHA1", "SHA256", "SHA512")},
}
if hasattr(crt, "XXHash"):  # with an older awscrt, boto3 cannot send these either
    _DIGESTS["XXHASH64"] = crt.XXHash.compute_xxhash64
    _DIGESTS["XXHASH3"] = crt.XXHash.compute_xxhash3_64
    _DIGESTS["XXHASH128"] = crt.XXHash.compute_xxhash3_128


@dataclass(frozen=True)
class Checksum:
    algorithm: str
    value: str  # in base 64
    parts: int | None = None  # only a composite one has them

    @classmethod
    def of_body(cls, algorithm: str, body: bytes) -> "Checksum":
        algorithm = known_algorithm(algorithm)
        return cls(algorithm, base64.b64encode(_DIGESTS[algorithm](body)).decode())

    @classmethod
    def of_parts(cls, algorithm: str, parts: Iterable[bytes]) -> "Checksum":
        digests = list(map(_DIGESTS[known_algorithm(algorithm)], parts))
        whole = cls.of_body(algorithm, b"".join(digests))
        return cls(whole.algorithm, whole.value, len(digests))

    @classmethod
    def stored_with(cls, stored: Any) -> "Checksum | None":
        if not stored.checksum_algorithm or not stored.checksum_value:
            return None
        return cls(stored.checksum_algorithm, stored.checksum_value, stored.checksum_parts)

    @property
    def kind(self) -> str:
        return COMPOSITE if self.parts else FULL_OBJECT

    @property
    def text(self) -> str:
        return f"{self.value}-{self.parts}" if self.parts else self.value

    def as_headers(self) -> dict[str, str]:
        return {_header(self.algorithm): self.text, "x-amz-checksum-type": self.kind}

    def as_fields(self) -> dict[str, str]:
        return {f"Checksum{self.algorithm}": self.text, "ChecksumType": self.kind}

    def as_bare_field(self) -> dict[str, str]:
        return {f"Checksum{self.algorithm}": self.value}

    def store_with(self, stored: Any) -> None:
        stored.checksum_algorithm = self.algorithm
        stored.checksum_value = self.value
        stored.checksum_type = self.kind
        stored.checksum_parts = self.parts

    def verify(self, claimed: str) -> None:
        if claimed not in (self.value, self.text):
            message = f"The {self.algorithm} that was sent is not that of the body."
            raise bad_request("BadDigest", message)


def known_algorithm(name: str) -> str:
    if name.upper() not in _DIGESTS:
        raise bad_request("InvalidRequest", f"{name} is no known checksum algorithm.")
    return name.upper()


def claimed_checksums(response: S3Response) -> dict[str, str]:
    """Gives the request's checksums by algorithm, from its headers or from behind its body."""
    claimed = {}
    trailer = response.headers.get("x-amz-trailer", "").lower()
    for algorithm in _DIGESTS:
        header = _header(algorithm)
        if header in response.headers:
            claimed[algorithm] = response.headers[header]
        elif header == trailer:
            found = re.search(rf"(?i)\n{header}:\s*(\S+)".encode(), response.raw_body[-512:])
            claimed[algorithm] = found[1].decode() if found else ""
    return claimed


def verify_body(response: S3Response) -> None:
    """Checks all that the request says of its own body, before anything is stored."""
    body = response.body or b""
    if (md5 := response.headers.get("Content-MD5")) is not None:
        if not re.fullmatch("[A-Za-z0-9+/]{22}==", md5):
            raise bad_request("InvalidDigest", "Content-MD5 is not 16 bytes in base 64.")
        Checksum.of_body("MD5", body).verify(md5)

    signed = response.headers.get("x-amz-content-sha256", "").lower()
    if re.fullmatch("[0-9a-f]{64}", signed) and signed != _hash("sha256", body).hex():
        raise bad_request("XAmzContentSHA256Mismatch", "The body is not the one that was signed.")

    if int(response.headers.get("x-amz-decoded-content-length", len(body))) != len(body):
        raise bad_request("IncompleteBody", "The body has not the length that was announced.")

    completes_upload = response.method == "POST" and "uploadId" in response.querystring
    if not completes_upload:  # that request's checksum is of the whole object
        for algorithm, claimed in claimed_checksums(response).items():
            Checksum.of_body(algorithm, body).verify(claimed)


def checksum_to_store(
    response: S3Response, reply_headers: dict[str, Any]
) -> tuple[str, str | None]:
    """moto asks for this at each PUT. `verify_body` has checked it by then."""
    for algorithm, value in claimed_checksums(response).items():
        reply_headers[_header(algorithm)] = value
        return algorithm, value
    if algorithm := response.headers.get("x-amz-sdk-checksum-algorithm"):
        checksum = Checksum.of_body(algorithm, response.body or b"")
        reply_headers[_header(algorithm)] = checksum.value
        return checksum.algorithm, checksum.value
    return "", None


def true_checksum(stored: Any) -> Checksum | None:
    """Gives a version's checksum. One that was stored unverified is computed anew, once."""
    checksum = Checksum.stored_with(stored)
    if checksum and getattr(stored, "has_unverified_checksum", False):
        checksum = _mended(checksum, stored)
        stored.has_unverified_checksum = False
    if checksum:
        checksum.store_with(stored)
    return checksum


def _mended(checksum: Checksum, stored: Any) -> Checksum:
    """A body that fails its ETag was damaged on disk, which its checksum must go on showing."""
    algorithm = checksum.algorithm if checksum.algorithm.upper() in _DIGESTS else "SHA256"
    etag = stored.etag.strip('"')
    if "-" not in etag:
        body = stored.value
        is_whole = _hash("md5", body).hex() == etag
        return Checksum.of_body(algorithm, body) if is_whole else checksum

    parts = parts_of(stored)
    parts_md5 = base64.b64decode(Checksum.of_parts("MD5", parts).value).hex()
    if parts and not etag.startswith(parts_md5):
        return checksum
    if stored.checksum_type != COMPOSITE:
        return Checksum.of_body(algorithm, stored.value)
    return Checksum.of_parts(algorithm, parts) if parts else checksum


def parts_of(stored: Any) -> list[bytes]:
    """Cuts a multipart upload into the parts in which it came, if their sizes are known."""
    body = io.BytesIO(stored.value)
    return [body.read(size) for size in getattr(stored.multipart, "completed_part_sizes", [])]


def _header(algorithm: str) -> str:
    return f"x-amz-checksum-{algorithm.lower()}"
