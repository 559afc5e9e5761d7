import pytest

import solver
from tests.support.puzzles.generators import zip_of
from tests.support.samples import CYCLE, SAMURAI, SUSHI
from tests.support.stack.driver import error_reply, watching_s3


def operations(calls):
    return [operation for operation, _ in calls]


def test_a_new_upload_costs_one_read_and_one_write(paused):
    with watching_s3() as calls:
        paused.solve("a", SUSHI)
    assert operations(calls) == ["GetObject", "PutObject"]


def test_a_new_archive_also_costs_one_look_for_its_result(paused):
    with watching_s3() as calls:
        paused.solve("a", zip_of({"1.in": SUSHI, "2.in": CYCLE}))
    assert operations(calls) == ["GetObject", "HeadObject", "PutObject"]


def test_a_duplicate_event_changes_nothing(paused):
    paused.s3.put_bucket_versioning(Bucket="results", VersioningConfiguration={"Status": "Enabled"})
    paused.solve("a", SUSHI)
    assert paused.notify("a", "a") == []
    assert len(paused.s3.list_object_versions(Bucket="results")["Versions"]) == 1


def test_the_same_content_uploaded_again_gets_its_own_result(paused):
    first, second = (paused.solve("a", SUSHI)["source"] for _ in range(2))
    assert first["version_id"] != second["version_id"]


def test_another_solver_versions_result_is_replaced(paused, monkeypatch):
    paused.solve("a", SUSHI)
    monkeypatch.setattr(solver, "__version__", "9.9.9")
    assert paused.notify("a") == []
    assert paused.result("a")["solver_version"] == "9.9.9"


def test_deleting_an_upload_leaves_its_result(paused):
    before = paused.solve("a", SUSHI)
    paused.s3.delete_object(Bucket="puzzles", Key="a")
    assert paused.notify("a") == []
    assert paused.result("a") == before


def test_without_version_ids_no_upload_is_taken_for_a_duplicate(paused):
    paused.s3.put_bucket_versioning(
        Bucket="puzzles", VersioningConfiguration={"Status": "Suspended"}
    )
    for data, answer in ((SUSHI, "sushi"), (CYCLE, "cykel")):
        paused.s3.put_object(Bucket="puzzles", Key="a", Body=data)
        assert paused.notify("a") == []
        assert paused.result("a")["answer"] == answer


@pytest.mark.parametrize(
    "reply",
    [(412, "PreconditionFailed"), (409, "ConditionalRequestConflict"), (404, "NoSuchKey")],
    ids=str,
)
def test_a_lost_race_starts_again_from_the_newest_upload(paused, reply):
    def overtake(operation, key):
        if len(calls) == 2:
            paused.upload("a", SAMURAI)
            return error_reply(*reply)
        return None

    with watching_s3(overtake) as calls:
        assert paused.solve("a", SUSHI)["answer"] == "samuraj"
    assert operations(calls) == ["GetObject", "PutObject", "HeadObject", "GetObject", "PutObject"]


def test_a_race_that_is_always_lost_is_not_acknowledged(paused):
    def refuse(operation, key):
        return error_reply(412, "PreconditionFailed") if operation == "PutObject" else None

    paused.upload("a", SUSHI)
    with watching_s3(refuse):
        assert paused.notify("a") == ["a"]


def test_a_retry_without_version_ids_writes_the_newer_uploads_answer(paused):
    paused.s3.put_bucket_versioning(
        Bucket="puzzles", VersioningConfiguration={"Status": "Suspended"}
    )

    def overtake(operation, key):
        if len(calls) == 2:
            paused.upload("a", SAMURAI)
            return error_reply(412, "PreconditionFailed")
        return None

    with watching_s3(overtake) as calls:
        assert paused.solve("a", SUSHI)["answer"] == "samuraj"


def test_rolling_back_a_version_brings_back_its_result(paused):
    first, second = paused.upload("a", SUSHI), paused.upload("a", CYCLE)
    paused.drain()
    paused.s3.delete_object(Bucket="puzzles", Key="a", VersionId=second)
    paused.drain()
    document = paused.result("a")
    assert (document["answer"], document["source"]["version_id"]) == ("sushi", first)


def test_an_etag_never_comes_back(paused):
    paused.solve("a", SUSHI)
    etags = set()
    for _ in range(3):
        assert paused.notify("a", name="ObjectRemoved:Delete") == []
        etags.add(paused.s3.head_object(Bucket="results", Key="a.json")["ETag"])
    assert len(etags) == 3
