"""Lints the template after the SAM transform.

Before it, cfn-lint passes a circular template and too short a visibility timeout.
"""

import copy
import json
import sys
from typing import Any

from cfnlint import api
from samtranslator.parser.parser import Parser
from samtranslator.translator.translator import Translator

from puzzledrop.local import template


def transformed(sam_template: dict[str, Any]) -> dict[str, Any]:
    packaged = copy.deepcopy(sam_template)
    for resource in packaged["Resources"].values():
        if resource["Type"] == "AWS::Serverless::Function":
            resource["Properties"]["CodeUri"] = "s3://bucket/bundle.zip"
    return dict(Translator({}, Parser()).translate(packaged, {}))


def findings(sam_template: dict[str, Any]) -> list[str]:
    matches = api.lint(json.dumps(transformed(sam_template), indent=1))
    return [f"{match.rule.id} {match.message}" for match in matches]


if __name__ == "__main__":
    sys.exit("\n".join(findings(template.load())) or None)
