"""Finds a stack, and makes many requests to it within a deadline."""

from puzzledrop.stack.access import local_stack, owners_secret
from puzzledrop.stack.access.aws_clients import Reply, is_denied, is_one_keys_fault, unless_denied
from puzzledrop.stack.access.connecting import CONNECT_SECONDS, Target, connect, explained_errors
from puzzledrop.stack.access.deadline import CURRENT, Deadline, TimeIsUp
from puzzledrop.stack.access.deployed_solver import (
    ask_deployed_solver,
    check_type_name,
    require_type,
)
from puzzledrop.stack.access.resources import Stack
from puzzledrop.stack.access.threads import each_within, in_order, within

__all__ = [
    "CONNECT_SECONDS",
    "CURRENT",
    "Deadline",
    "Reply",
    "Stack",
    "Target",
    "TimeIsUp",
    "ask_deployed_solver",
    "check_type_name",
    "connect",
    "each_within",
    "explained_errors",
    "in_order",
    "is_denied",
    "is_one_keys_fault",
    "local_stack",
    "owners_secret",
    "require_type",
    "unless_denied",
    "within",
]
