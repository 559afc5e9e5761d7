import json
import random

import pytest

from solver.judging import uploads
from solver.results import Source, documents
from tests.support.files.packers import as_zip
from tests.support.samples import SNAKE, TYPO

ARCHIVE = as_zip({"a.in": b"title\n" + SNAKE, "a.ans": b"7 8", "b.in": TYPO, "c.png": b""})


@pytest.mark.parametrize("data", [SNAKE, TYPO, ARCHIVE], ids=["solved", "rejected", "archive"])
def test_a_document_comes_back_whole_and_unknown_fields_are_ignored(data):
    document = uploads.judge_upload(Source("a", None, "puzzles", "a", etag="e"), data)
    body = uploads.encode_result(document, "0").body

    def with_more(fields):
        return fields if {"part1", "x"} & fields.keys() else fields | {"later": [1]}

    assert documents.decode(body) == document
    assert documents.decode(json.dumps(json.loads(body, object_hook=with_more))) == document


@pytest.mark.parametrize(
    "body", [b"", b"\xff", b"[]", b"7", b'{"schema_version":1,"source":"x"}', b"[" * 100_000]
)
def test_what_is_no_result_is_none(body):
    assert documents.decode(body) is None


def test_a_field_of_any_other_type_gives_none_or_a_document_that_can_be_stored_again():
    rng = random.Random(1)
    body = uploads.encode_result(uploads.judge_upload(Source("a"), ARCHIVE), "0").body

    def spoil(fields):
        if rng.random() < 0.15:
            fields[rng.choice(list(fields))] = rng.choice([None, 7, "x", [], [7], {}])
        return fields

    found = [documents.decode(json.dumps(json.loads(body, object_hook=spoil))) for _ in range(500)]
    assert 100 < found.count(None) < 400
    assert all(
        documents.decode(uploads.encode_result(d, "0").body) == d for d in filter(None, found)
    )
