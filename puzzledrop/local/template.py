"""Reads `template.yaml`, so that the local stack cannot drift from the deployed one."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from puzzledrop.stack import local_stack


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Expands CloudFormation's short forms, such as `!Ref`."""


def _long_form(loader: _Loader, tag: str, node: yaml.Node) -> dict[str, Any]:
    value: Any = node.value
    if isinstance(node, yaml.SequenceNode):
        value = loader.construct_sequence(node, deep=True)
    if tag == "Ref":
        return {"Ref": value}
    if tag == "GetAtt":
        value = value.split(".")
    return {f"Fn::{tag}": value}


_Loader.add_multi_constructor("!", _long_form)


def load_template(path: Path | None = None) -> dict[str, Any]:
    """Reads our own template, or the one at `path`."""
    text = (path or _own_path()).read_text(encoding="utf-8")
    template: dict[str, Any] = yaml.load(text, _Loader)
    return template


def _own_path() -> Path:
    package = Path(__file__).parents[1]
    in_a_wheel = package / "template.yaml"
    return in_a_wheel if in_a_wheel.exists() else package.parent / "template.yaml"


@cache
def local_resources() -> dict[str, Any]:
    """Gives each resource's properties, with local names in place of references."""
    template = load_template()
    names = {name: parameter["Default"] for name, parameter in template["Parameters"].items()}
    names |= local_stack.LOCAL_NAMES | {"AWS::StackName": "puzzledrop", "AWS::NoValue": None}

    def resolve(value: Any) -> Any:
        match value:
            case {"Ref": name} if name in names:
                return names[name]
            case {"Fn::GetAtt": [name, "Arn"]} if name.endswith("Queue"):
                owner = f"{local_stack.LOCAL_REGION}:{local_stack.LOCAL_ACCOUNT}"
                return f"arn:aws:sqs:{owner}:{names[name]}"
            case {"Fn::If": [condition, then, otherwise]}:
                holds = resolve(template["Conditions"][condition])
                return resolve(then if holds else otherwise)
            case {"Fn::Equals": [left, right]}:
                return resolve(left) == resolve(right)
            case {"Fn::Not": [condition]}:
                return not resolve(condition)
            case dict():
                return {key: resolve(item) for key, item in value.items()}
            case list():
                return [resolve(item) for item in value]
        return value

    resources = template["Resources"]
    return {name: resolve(resource.get("Properties", {})) for name, resource in resources.items()}
