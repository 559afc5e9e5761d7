"""An upload's document as the function would store it, without a bucket."""

import io
import json

from solver.judging import uploads
from solver.results import Source
from tests.support.schema import checked


def judge_stream(stream, size):
    document = uploads.judge_upload(Source("upload", size=size), uploads.read_upload(stream, size))
    return json.loads(uploads.encode_result(document, "0").body)


def judge(data, declare_size=True):
    document = judge_stream(io.BytesIO(data), len(data) if declare_size else None)
    return checked(document) if len(document.get("skipped", ())) < 1000 else document


def outcome(result):
    return result.get("verdict", result.get("answer")) or result["error"]["code"]


def outcomes(document):
    return {member["source"]["name"]: outcome(member) for member in document["members"]}


def skipped(document):
    return {entry["name"]: entry["reason"] for entry in document["skipped"]}
