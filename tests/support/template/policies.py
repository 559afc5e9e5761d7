"""Decides a request as IAM does, and matches an event as EventBridge does."""

import operator
from fnmatch import fnmatchcase

_OPERATORS = {
    "StringEquals": operator.eq,
    "StringLike": fnmatchcase,
    "ArnEquals": fnmatchcase,
    "ArnLike": fnmatchcase,
    "Bool": lambda value, wanted: value == str(wanted).lower(),
}


def listed(value):
    return value if isinstance(value, list) else [value]


def statements(policies):
    return [item for policy in policies for item in listed(policy["PolicyDocument"]["Statement"])]


def effects(statements, action, resource, context):
    """{"Allow"} for a request that is granted. `context["service"]` names who sends it."""
    return {item["Effect"] for item in statements if _applies(item, action, resource, context)}


def _applies(statement, action, resource, context):
    principal = statement.get("Principal", "*")
    return (
        (principal == "*" or context.get("service") in listed(principal["Service"]))
        and any(fnmatchcase(action, pattern) for pattern in listed(statement["Action"]))
        and any(fnmatchcase(resource, pattern) for pattern in listed(statement["Resource"]))
        and all(
            _holds(name, context.get(key), listed(wanted))
            for name, tests in statement.get("Condition", {}).items()
            for key, wanted in tests.items()
        )
    )


def _holds(operator_name, value, choices):
    """A key that the request lacks fails a condition, and so passes its negation."""
    if operator_name == "StringNotEquals":
        return not _holds("StringEquals", value, choices)
    return value is not None and any(_OPERATORS[operator_name](value, one) for one in choices)


def matches(pattern, value):
    match pattern:
        case list():
            return any(matches(choice, value) for choice in pattern)
        case {"prefix": str(prefix)}:
            return isinstance(value, str) and value.startswith(prefix)
        case {"exists": bool(exists)}:
            return (value is not None and not isinstance(value, dict)) == exists
        case dict():
            return isinstance(value, dict) and all(
                matches(part, value.get(key)) for key, part in pattern.items()
            )
    return pattern == value
