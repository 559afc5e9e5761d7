"""S3 and SQS on this machine: moto, with our patches, behind an HTTP server.

No other folder imports moto, and much here goes by way of its private parts. If a new version of
moto moves one, the patch fails at the start. If it changes one, a test in `tests/local/` fails.
"""

from puzzledrop.local.emulator.backends import MOTO_LOCK
from puzzledrop.local.emulator.changes import Changes, recording_changes
from puzzledrop.local.emulator.direct_bucket import DirectBucket, versioning_by_bucket
from puzzledrop.local.emulator.direct_queue import DirectQueue, ReceivedMessage
from puzzledrop.local.emulator.gateway import Gateway
from puzzledrop.local.emulator.http_server import bind_port, serving_http
from puzzledrop.local.emulator.lifecycle import apply_lifecycle_rules
from puzzledrop.local.emulator.provisioning import create_buckets_and_queues
from puzzledrop.local.emulator.services import moto_services
from puzzledrop.local.emulator.versions import StoredVersion, Version

__all__ = [
    "MOTO_LOCK",
    "Changes",
    "DirectBucket",
    "DirectQueue",
    "Gateway",
    "ReceivedMessage",
    "StoredVersion",
    "Version",
    "apply_lifecycle_rules",
    "bind_port",
    "create_buckets_and_queues",
    "moto_services",
    "recording_changes",
    "serving_http",
    "versioning_by_bucket",
]
