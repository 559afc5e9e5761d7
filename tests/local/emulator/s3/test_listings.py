"""The three listing calls, page by page."""

import random
from datetime import timedelta
from unittest.mock import patch

import pytest
from moto.s3 import models

from tests.support.samples import CYCLE, SUSHI
from tests.support.stack.s3_calls import refused, version_ids

PUZZLES = {"Bucket": "puzzles"}
LETTERS = ["a", "a", "b", "/", "/", "+", " ", "%2F", "&", "\uff5e", "\U0001f40d"]


class Model:
    """All of a bucket's versions in a plain list, with the real bucket changed alike."""

    def __init__(self, s3, rng):
        self.s3 = s3
        self.rng = rng
        self.keys = ["k" + "".join(rng.choices(LETTERS, k=rng.randint(0, 3))) for _ in range(14)]
        self.versions = []  # key, id and whether it is a delete marker, the oldest first
        self.ages = {}

    def write(self):
        key = self.rng.choice(self.keys)
        is_marker = self.rng.random() < 0.25
        call = self.s3.delete_object if is_marker else self.s3.put_object
        version_id = call(**PUZZLES, Key=key)["VersionId"]
        self.versions.append((key, version_id, is_marker))
        self.ages[version_id] = -len(self.ages)

    def delete(self, version_id):
        (version,) = [each for each in self.versions if each[1] == version_id]
        self.s3.delete_object(**PUZZLES, Key=version[0], VersionId=version_id)
        self.versions.remove(version)

    def entries(self, prefix, delimiter, with_versions):
        """Gives a whole listing, as names with ids. A common prefix has no id."""
        newest = {version[0]: version for version in self.versions}
        current = [version for version in newest.values() if not version[2]]
        found = set()
        for key, version_id, _ in self.versions if with_versions else current:
            rest = key.removeprefix(prefix)
            if not key.startswith(prefix):
                continue
            if delimiter and delimiter in rest:
                found.add((prefix + rest.split(delimiter)[0] + delimiter, ""))
            else:
                found.add((key, version_id if with_versions else ""))
        return sorted(found, key=self.rank)

    def rank(self, entry):
        return entry[0].encode(), self.ages.get(entry[1], 0)


NEXT_PAGE = {
    "list_objects": {"Marker": "NextMarker"},
    "list_objects_v2": {"ContinuationToken": "NextContinuationToken"},
    "list_object_versions": {
        "KeyMarker": "NextKeyMarker",
        "VersionIdMarker": "NextVersionIdMarker",
    },
}


def assert_shows(page, expected, model):
    shown = []
    for kind in ("Contents", "Versions", "DeleteMarkers", "CommonPrefixes"):
        items = page.get(kind, [])
        entries = [(item.get("Key") or item["Prefix"], item.get("VersionId", "")) for item in items]
        assert entries == sorted(entries, key=model.rank)
        shown += entries
    assert sorted(shown, key=model.rank) == expected

    newest = {key: version_id for key, version_id, _ in model.versions}
    for item in page.get("Versions", []) + page.get("DeleteMarkers", []):
        assert item["IsLatest"] == (item["VersionId"] == newest[item["Key"]])


def page_through(model, call):
    rng = model.rng
    prefix = rng.choice(["", "k", "k", rng.choice(model.keys)[:2]])
    delimiter = rng.choice(["", "", "/", "+", "a/"])
    request = PUZZLES | {"Prefix": prefix, "Delimiter": delimiter}
    markers = {}
    last = ("", "")
    while True:
        size = rng.randint(1, 4)
        page = getattr(model.s3, call)(**request, **markers, MaxKeys=size)
        entries = model.entries(prefix, delimiter, call == "list_object_versions")
        left = [entry for entry in entries if model.rank(entry) > model.rank(last)]
        assert_shows(page, left[:size], model)
        assert page["IsTruncated"] == (len(left) > size)
        if not page["IsTruncated"]:
            return
        last = left[size - 1]
        markers = {name: page[field] for name, field in NEXT_PAGE[call].items() if field in page}
        if rng.random() < 0.5:
            model.delete(last[1] or rng.choice(model.versions)[1])
            model.write()


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 9))]
)
def test_each_page_is_that_of_a_plain_model_while_versions_come_and_go(s3, seed):
    model = Model(s3, random.Random(seed))
    for _ in range(40):
        model.write()
    for call in [*NEXT_PAGE] * 5:
        page_through(model, call)


def test_versions_can_be_deleted_while_paging_through_them(paused, s3):
    for key in "aaabb":
        paused.upload(key, b"")
    for page in s3.get_paginator("list_object_versions").paginate(**PUZZLES, MaxKeys=2):
        for each in page["Versions"]:
            s3.delete_object(**PUZZLES, Key=each["Key"], VersionId=each["VersionId"])
    assert version_ids(s3, "puzzles") == []


def test_a_marker_need_not_be_a_key_and_is_echoed(paused, s3):
    for key in "ace":
        paused.upload(key, b"")
    for call, marker, kind in [
        (s3.list_objects, "Marker", "Contents"),
        (s3.list_objects_v2, "StartAfter", "Contents"),
        (s3.list_object_versions, "KeyMarker", "Versions"),
    ]:
        page = call(**PUZZLES, **{marker: "b +"})
        assert [item["Key"] for item in page[kind]] == ["c", "e"]
        assert page[marker] == "b +"


def test_a_token_is_echoed_and_a_false_one_is_refused(paused, s3):
    for key in "ab":
        paused.upload(key, b"")
    token = s3.list_objects_v2(**PUZZLES, MaxKeys=1)["NextContinuationToken"]
    assert s3.list_objects_v2(**PUZZLES, ContinuationToken=token)["ContinuationToken"] == token
    with refused("InvalidArgument"):
        s3.list_objects_v2(**PUZZLES, ContinuationToken="?")


@pytest.mark.parametrize("call", ["list_objects", "list_objects_v2"])
def test_a_folder_keeps_its_name_and_goes_with_its_last_file(paused, s3, call):
    paused.upload("c++/a", b"")
    listed = getattr(s3, call)
    assert listed(**PUZZLES, Delimiter="/")["CommonPrefixes"] == [{"Prefix": "c++/"}]
    assert listed(**PUZZLES, Prefix="c++/")["Prefix"] == "c++/"
    s3.delete_object(**PUZZLES, Key="c++/a")
    assert "CommonPrefixes" not in listed(**PUZZLES, Delimiter="/")


@pytest.mark.parametrize("call", NEXT_PAGE)
def test_a_page_of_one_looks_at_no_key_beyond_the_next(paused, s3, call):
    for key in "abcde":
        paused.upload(key, b"")
    looked_at = set()

    def name_of(stored):
        looked_at.add(vars(stored)["name"])
        return vars(stored)["name"]

    with patch.object(models.FakeKey, "name", property(name_of), create=True):
        getattr(s3, call)(**PUZZLES, MaxKeys=1)
    assert "a" in looked_at
    assert looked_at <= {"a", "b"}


def test_the_newest_upload_is_the_last_one_made_whatever_the_clock_says(paused, puzzledrop):
    paused.solve("a.in", SUSHI)
    with patch.object(models, "utcnow", return_value=models.utcnow() - timedelta(hours=1)):
        paused.solve("a.in", CYCLE)
    target = ("--endpoint-url", paused.url)
    assert puzzledrop("wait", "a.in", "--timeout", 5, *target).stdout == "cykel\n"
    report = puzzledrop("report", *target)
    assert "cykel" in report.stdout
    assert report.exit_code == 0
