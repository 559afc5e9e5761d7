"""moto's state, which is global, and the lock that guards it."""

import threading

from moto.s3.models import S3Backend, s3_backends
from moto.sqs.models import SQSBackend, sqs_backends

from puzzledrop.stack import local_stack

# moto is not thread-safe: at once, requests lose messages and pass the same condition.
MOTO_LOCK = threading.Lock()


def s3_backend() -> S3Backend:
    return s3_backends[local_stack.LOCAL_ACCOUNT]["aws"]


def sqs_backend() -> SQSBackend:
    return sqs_backends[local_stack.LOCAL_ACCOUNT][local_stack.LOCAL_REGION]
