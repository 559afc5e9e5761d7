"""Works out what CloudFormation would make of `template.yaml`, given some parameters."""

import re
from dataclasses import dataclass
from functools import cache, cached_property

import pytest

from infra.sam_transform import transformed
from puzzledrop.local import load_template

# Not the local stack's, so that one which is spelled out in the template shows.
ACCOUNT, REGION = "111122223333", "eu-north-1"
STACK_ID = "0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f"
_PSEUDO_PARAMETERS = {
    "AWS::AccountId": ACCOUNT,
    "AWS::Region": REGION,
    "AWS::Partition": "aws",
    "AWS::StackName": "My-Stack",
    "AWS::StackId": f"arn:aws:cloudformation:{REGION}:{ACCOUNT}:stack/My-Stack/{STACK_ID}",
    "AWS::NoValue": None,
}


@cache
def source():
    return transformed(load_template())


@dataclass(frozen=True)
class Deployment:
    overrides: dict

    @cached_property
    def parameters(self):
        defaults = {name: rules["Default"] for name, rules in source()["Parameters"].items()}
        return defaults | self.overrides

    @cached_property
    def resources(self):
        return {name: item for name, item in source()["Resources"].items() if self._exists(item)}

    @cached_property
    def outputs(self):
        items = source()["Outputs"].items()
        return {name: self._value(item["Value"]) for name, item in items if self._exists(item)}

    def __getitem__(self, name):
        return self._value(self.resources[name].get("Properties", {}))

    def all(self, kind):
        return [
            self[name] for name, item in self.resources.items() if item["Type"] == f"AWS::{kind}"
        ]

    def is_accepted(self):
        rules = source().get("Rules", {}).values()
        return all(
            self._value(assertion["Assert"])
            for rule in rules
            if self._value(rule.get("RuleCondition", True))
            for assertion in rule["Assertions"]
        ) and all(_fits(v, source()["Parameters"][name]) for name, v in self.parameters.items())

    def bucket(self, name):
        """The bucket that the stack should use as its `PuzzleBucket` or `ResultsBucket`."""
        return self.parameters[f"Existing{name}"] or self.ref(name)

    def ref(self, name):
        return self._attributes(name)["Ref"]

    def arn(self, name):
        return self._attributes(name)["Arn"]

    def _attributes(self, name):
        """A KeyError means a reference to a resource that these parameters leave out."""
        here, own = f"{REGION}:{ACCOUNT}", f"My-Stack-{name}"
        match self.resources[name]["Type"].removeprefix("AWS::"):
            case "S3::Bucket":
                bucket = self._value(self.resources[name]["Properties"]["BucketName"])
                return {"Ref": bucket, "Arn": f"arn:aws:s3:::{bucket}"}
            case "SQS::Queue":
                url = f"https://sqs.{REGION}.amazonaws.com/{ACCOUNT}/{own}"
                return {"Ref": url, "Arn": f"arn:aws:sqs:{here}:{own}", "QueueName": own}
            case "Logs::LogGroup":
                return {"Ref": own, "Arn": f"arn:aws:logs:{here}:log-group:{own}:*"}
            case "SNS::Topic":
                arn = f"arn:aws:sns:{here}:{own}"
                return {"Ref": arn, "TopicArn": arn, "TopicName": own}
            case "IAM::ManagedPolicy":
                return {"Ref": f"arn:aws:iam::{ACCOUNT}:policy/{own}"}
            case "Lambda::Url":
                return {"Ref": own, "FunctionUrl": f"https://a1b2.lambda-url.{REGION}.on.aws/"}
            case kind:
                return {"Ref": own, "Arn": f"arn:aws:{kind.split(':')[0].lower()}:{here}:{own}"}

    def _exists(self, item):
        return "Condition" not in item or self._value({"Condition": item["Condition"]})

    def _value(self, node):
        match node:
            case {"Ref": name}:
                known = _PSEUDO_PARAMETERS | self.parameters
                return known[name] if name in known else self.ref(name)
            case {"Fn::GetAtt": [name, attribute]}:
                return self._attributes(name)[attribute]
            case {"Fn::Sub": str(text)}:
                return self._substitute(text, {})
            case {"Fn::Sub": [text, variables]}:
                return self._substitute(text, self._value(variables))
            case {"Condition": str(name)}:
                return self._value(source()["Conditions"][name])
            case {"Fn::If": [name, then, otherwise]}:
                return self._value(then if self._value({"Condition": name}) else otherwise)
            case dict() if (name := next(iter(node), "")).startswith("Fn::"):
                return _FUNCTIONS[name](*self._value(node[name]))
            case dict():
                values = {key: self._value(item) for key, item in node.items()}
                return {key: value for key, value in values.items() if value is not None}
            case list():
                return [value for value in map(self._value, node) if value is not None]
        return node

    def _substitute(self, text, variables):
        def lookup(found):
            name = found[1]
            node = {"Fn::GetAtt": name.split(".")} if "." in name else {"Ref": name}
            return str(variables[name] if name in variables else self._value(node))

        return re.sub(r"\$\{(.+?)\}", lookup, text)


_FUNCTIONS = {
    "Fn::Equals": lambda left, right: left == right,
    "Fn::Not": lambda condition: not condition,
    "Fn::And": lambda *conditions: all(conditions),
    "Fn::Or": lambda *conditions: any(conditions),
    "Fn::Select": lambda index, items: items[index],
    "Fn::Split": lambda separator, text: text.split(separator),
    "Fn::Join": str.join,
}


def _fits(value, rules):
    return (
        value in rules.get("AllowedValues", [value])
        and re.fullmatch(rules.get("AllowedPattern", ".*"), str(value))
        and rules.get("MinValue", value) <= value <= rules.get("MaxValue", value)
    )


_PAGE, _PREFIX = {"DropPage": "on"}, {"PuzzlePrefix": "inbox/"}
_EXISTING = _PREFIX | {
    "ExistingPuzzleBucket": "their-puzzles",
    "ExistingResultsBucket": "their-results",
    "KmsKeyArn": f"arn:aws:kms:{REGION}:{ACCOUNT}:key/0a1b-2c3d",
}
DEPLOYMENTS = {
    "defaults": Deployment({}),
    "page": Deployment(_PAGE),
    "prefix": Deployment(_PREFIX | {"NamePrefix": "other"}),
    "prefix-page": Deployment(_PREFIX | _PAGE | {"ResultEvents": "on"}),
    "existing": Deployment(_EXISTING),
    "existing-page": Deployment(_EXISTING | _PAGE),
    "existing-puzzles-page": Deployment({"ExistingPuzzleBucket": "only.puzzles"} | _PAGE),
    "no-sweep": Deployment({"SweepSchedule": ""}),
    "nightly-sweep": Deployment({"SweepSchedule": "cron(0 3 * * ? *)"}),
    "existing-results-email": Deployment(
        {"ExistingResultsBucket": "only-results", "AlarmEmail": "operator@example.com"}
    ),
}
DEFAULTS = DEPLOYMENTS["defaults"]


def each_deployment(having=None):
    """Runs a test on each deployment, or on each that sets this parameter."""
    chosen = {name: d for name, d in DEPLOYMENTS.items() if not having or having in d.overrides}
    return pytest.mark.parametrize("stack", chosen.values(), ids=chosen)


def each_deployment_that_sweeps():
    chosen = {name: d for name, d in DEPLOYMENTS.items() if d.parameters["SweepSchedule"]}
    return pytest.mark.parametrize("stack", chosen.values(), ids=chosen)
