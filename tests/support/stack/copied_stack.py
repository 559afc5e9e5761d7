"""Gives each local stack a copy of the first one's empty buckets and queues."""

import copy
import threading
from functools import partial
from unittest.mock import patch

from moto.s3.models import s3_backends
from moto.sqs.models import sqs_backends

from puzzledrop.local import embedded
from puzzledrop.stack.access.local_stack import LOCAL_ACCOUNT, LOCAL_REGION

_first_contents = []


def without_requests():
    """The requests that make a stack take longer than most of the tests that use one."""
    create = partial(_create_or_copy, embedded.create_buckets_and_queues)
    return patch.object(embedded, "create_buckets_and_queues", create)


def _create_or_copy(create, *arguments):
    if not _first_contents:
        create(*arguments)
        _first_contents.extend(_copy(_motos_stores()))
        return
    for store, contents in zip(_motos_stores(), _copy(_first_contents), strict=True):
        store.update(contents)


def _motos_stores():
    return [
        s3_backends.bucket_accounts,
        s3_backends[LOCAL_ACCOUNT]["aws"].buckets,
        sqs_backends[LOCAL_ACCOUNT][LOCAL_REGION].queues,
    ]


def _copy(stores):
    """A queue has a lock, which cannot be copied, so its copy gets a new one."""
    with patch.object(threading.Condition, "__deepcopy__", _new_lock, create=True):
        return copy.deepcopy(stores)


def _new_lock(lock, memo):
    return threading.Condition()
