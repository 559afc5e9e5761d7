import json

from jsonschema import Draft202012Validator

from tests.support.samples import ROOT

VALIDATOR = Draft202012Validator(json.loads((ROOT / "docs/result.schema.json").read_bytes()))


def checked(document):
    VALIDATOR.validate(document)
    return document
