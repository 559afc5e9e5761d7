"""Where an upload's result is."""

import hashlib

_LONGEST_KEY = 1024
_KEPT_BYTES = 950


def result_key(key: str) -> str:
    """`KEY.json`, or if that is too long for S3, `START-OF-KEY~SHA256-OF-KEY.json`."""
    encoded = key.encode()
    if len(encoded) + len(".json") <= _LONGEST_KEY:
        return f"{key}.json"
    start = encoded[:_KEPT_BYTES].decode(errors="ignore")
    return f"{start}~{hashlib.sha256(encoded).hexdigest()}.json"
