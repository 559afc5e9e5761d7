"""Turns the SAM template into the plain CloudFormation that AWS would deploy."""

import copy
from typing import Any

from samtranslator.parser.parser import Parser
from samtranslator.translator.translator import Translator


def transformed(sam_template: dict[str, Any]) -> dict[str, Any]:
    packaged = copy.deepcopy(sam_template)
    for resource in packaged["Resources"].values():
        if resource["Type"] == "AWS::Serverless::Function":
            resource["Properties"]["CodeUri"] = "s3://bucket/bundle.zip"
    return dict(Translator({}, Parser()).translate(packaged, {}))
