"""Looks up what CloudFormation made for a stack."""

from puzzledrop.stack import Stack


def resource_names(stack: Stack, resource_type: str) -> dict[str, str]:
    """Gives the names of the stack's resources of this type, by their logical ids."""
    paginator = stack.client("cloudformation").get_paginator("list_stack_resources")
    names = {}
    for resource in paginator.paginate(StackName=stack.name).search("StackResourceSummaries"):
        if resource["ResourceType"] == resource_type:
            names[resource["LogicalResourceId"]] = resource["PhysicalResourceId"]
    return names


def disabled_rule(stack: Stack, logical_id: str) -> str | None:
    """Gives the EventBridge rule's name if someone has disabled it."""
    name = resource_names(stack, "AWS::Events::Rule")[logical_id]
    is_disabled = stack.client("events").describe_rule(Name=name)["State"] == "DISABLED"
    return name if is_disabled else None
