"""Stands between a command and its AWS calls."""

from botocore.client import BaseClient
from botocore.exceptions import ClientError


def intercept(monkeypatch, name, stand_in):
    """`stand_in(send, parameters)` takes the place of each call of this operation."""

    def call(client, operation, parameters, real=BaseClient._make_api_call):
        if operation != name:
            return real(client, operation, parameters)
        return stand_in(lambda changed: real(client, operation, changed), parameters)

    monkeypatch.setattr(BaseClient, "_make_api_call", call)


def record_keys(monkeypatch, name, bucket=None):
    """Gives a list that grows by the key of each call of this operation."""
    keys = []

    def record(send, parameters):
        if bucket in (None, parameters["Bucket"]):
            keys.append(parameters["Key"])
        return send(parameters)

    intercept(monkeypatch, name, record)
    return keys


def refusal(send, parameters):
    raise ClientError({"Error": {"Code": "AccessDenied"}}, "AnyOperation")


def denying(key):
    """S3 answers a HEAD that it refuses with a bare 403."""

    def send_the_others(send, parameters):
        if parameters["Key"] == key:
            raise ClientError({"Error": {"Code": "403"}}, "HeadObject")
        return send(parameters)

    return send_the_others


def refusing(marker):
    """SQS answers 200 even if it refuses some of a batch."""

    def send_the_others(send, parameters):
        refused = [entry for entry in parameters["Entries"] if marker in entry["MessageBody"]]
        others = [entry for entry in parameters["Entries"] if entry not in refused]
        if others:
            send(parameters | {"Entries": others})
        return {"Failed": [{"Id": entry["Id"], "Code": "InternalError"} for entry in refused]}

    return send_the_others
