"""Each limit, at its last allowed value and one past it."""

import gzip
import io
import struct
import zipfile

import pytest

from solver.files import limits
from tests.support.files.judging import judge, judge_stream, outcomes
from tests.support.files.packers import PACKERS, Link, as_zip
from tests.support.puzzles.generators import zip_of
from tests.support.samples import SUSHI

MIB = 1 << 20
each_format = pytest.mark.parametrize("format_name", ["zip", "tar.gz"])


def assert_too_large(document, limit):
    assert document["error"]["code"] == "too_large"
    assert limit in document["error"]["message"]


def test_one_puzzle_in_the_bucket(paused):
    assert paused.solve("a", SUSHI.ljust(MIB, b"\n"))["answer"] == "sushi"
    refusal = paused.solve("b", SUSHI.ljust(MIB + 1, b"\n"))
    assert_too_large(refusal, "1 MiB")
    assert refusal["source"]["size"] == MIB + 1
    assert refusal["source"]["sha256"] is None


@pytest.mark.parametrize(("size", "most_read"), [(8 * MIB, MIB // 8), (None, MIB + 1)])
def test_a_large_file_is_refused_unread(size, most_read):
    stream = io.BytesIO(bytes(8 * MIB))
    assert_too_large(judge_stream(stream, size), "1 MiB")
    assert stream.tell() <= most_read


@pytest.mark.parametrize("change", [-3, 3])
def test_a_file_whose_size_changed_is_read_as_it_is_now(change):
    document = judge_stream(io.BytesIO(SUSHI), len(SUSHI) + change)
    assert document["answer"] == "sushi"
    assert document["source"]["size"] == len(SUSHI)


@each_format
def test_a_large_member_is_rejected_alone(format_name):
    files = {"a.in": SUSHI.ljust(MIB, b"\n"), "b.in": SUSHI.ljust(MIB + 1, b"\n")}
    fits, over = judge(PACKERS[format_name](files))["members"]
    assert fits["answer"] == "sushi"
    assert_too_large(over, "1 MiB")


@pytest.mark.parametrize("declare_size", [True, False])
@pytest.mark.slow
def test_packed_size(declare_size):
    def stored(size):
        return zip_of({"a.in": SUSHI, "padding.bin": bytes(size)}, zipfile.ZIP_STORED)

    room = 64 * MIB - len(stored(0))
    assert judge(stored(room), declare_size)["summary"]["solved"] == 1
    assert_too_large(judge(stored(room + 1), declare_size), "64 MiB")


@each_format
def test_unpacked_size_counts_a_link_as_its_target(format_name):
    files = {"0.bin": bytes(MIB)} | {f"{number}.bin": Link("0.bin") for number in range(1, 128)}
    assert judge(PACKERS[format_name](files))["summary"]["skipped"] == 128
    assert_too_large(judge(PACKERS[format_name](files | {"more": b"1"})), "128 MiB")


@each_format
@pytest.mark.slow
def test_unpacked_size(format_name):
    assert judge(PACKERS[format_name]({"a.bin": bytes(128 * MIB)}))["status"] == "archive"
    assert_too_large(judge(PACKERS[format_name]({"a.bin": bytes(128 * MIB + 1)})), "128 MiB")


@pytest.mark.parametrize("format_name", ["zip", "tar.gz"])
@pytest.mark.slow
def test_entries(format_name):
    files = {f"{number}.bin": b"" for number in range(25_000)}
    assert judge(PACKERS[format_name](files))["summary"]["skipped"] == 25_000
    assert_too_large(judge(PACKERS[format_name](files | {"more": b""})), "25,000 entries")


@each_format
def test_a_very_long_name_loses_its_middle_but_not_its_identity(format_name):
    fits = "a" * 1021
    one = "b" * 600 + "1" + "b" * 600
    other = "b" * 600 + "2" + "b" * 600
    files = {f"{fits}.in": SUSHI, f"{one}.in": SUSHI, f"{other}.in": SUSHI}
    members = judge(PACKERS[format_name](files | {f"{other}.ans": b"cykel"}))["members"]
    names = [member["source"]["name"] for member in members]
    assert names[0] == f"{fits}.in"
    assert len(set(names)) == 3
    assert set(map(len, names)) == {1024}
    assert sorted(str(member.get("verdict")) for member in members) == ["None", "None", "wrong"]


def test_a_declared_size_admits_nothing():
    data = bytearray(as_zip({"a.in": SUSHI + bytes(8 * MIB)}))
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, len(SUSHI))
    assert judge(bytes(data))["members"][0]["error"]["code"] == "bad_archive"


@pytest.mark.parametrize(("size", "verdict"), [(1024, "correct"), (1025, "unchecked")])
def test_an_answer_file(size, verdict):
    document = judge(as_zip({"a.in": SUSHI, "a.ans": b"sushi".ljust(size)}))
    assert document["members"][0].get("verdict") == verdict
    assert ("1 KiB" in document["members"][0].get("reason", "")) == (verdict == "unchecked")


@each_format
def test_an_inner_archive_over_its_own_limit_is_refused_alone(monkeypatch, format_name):
    monkeypatch.setattr(limits, "MAX_ENTRIES", 5)
    fits, over = ({"a.in": SUSHI} | {f"{n}.py": b"" for n in range(count)} for count in (4, 5))
    pack = PACKERS[format_name]
    document = judge(as_zip({"a.zip": pack(fits), "b.zip": pack(fits), "c.zip": pack(over)}))
    assert outcomes(document) == {
        "a.zip/a.in": "sushi",
        "b.zip/a.in": "sushi",
        "c.zip": "too_large",
    }


@each_format
@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_ENTRIES", 9), ("MAX_UNPACKED_BYTES", 90_000), ("MAX_NAME_BYTES", 99)]
)
def test_the_puzzles_of_one_upload_share_a_limit(monkeypatch, format_name, limit, value):
    monkeypatch.setattr(limits, limit, value)
    inner = PACKERS[format_name]({f"{number}.in": SUSHI.ljust(10_000) for number in range(5)})
    assert judge(as_zip({"ann.zip": inner}))["summary"]["solved"] == 5
    assert_too_large(judge(as_zip({"ann.zip": inner, "bob.zip": inner})), "The archive")


def test_a_gzipped_puzzle_counts_at_its_unpacked_size(monkeypatch):
    packed = gzip.compress(SUSHI.ljust(MIB, b"\n"))
    assert_too_large(judge(gzip.compress(SUSHI.ljust(MIB + 1, b"\n"))), "1 MiB")
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2 * MIB)
    assert_too_large(judge(as_zip(dict.fromkeys(["1.in", "2.in", "3.in"], packed))), "2 MiB")


def test_a_result_that_is_too_large_to_store_is_a_refusal(monkeypatch):
    monkeypatch.setattr(limits, "MAX_RESULT_BYTES", 2000)
    assert judge(as_zip({"a.in": SUSHI}))["status"] == "archive"
    assert_too_large(judge(as_zip({f"{n}.in": SUSHI for n in range(9)})), "of results")
