import random
import struct
import tarfile
import zipfile

import pytest

from solver.judging import uploads
from solver.results import Source
from tests.support.files.judging import judge, outcomes, skipped
from tests.support.files.odd_archives import raw_zip
from tests.support.files.packers import PACKERS, HardLink, Link, as_tar, as_zip
from tests.support.properties import random_cases
from tests.support.puzzles.generators import zip_of
from tests.support.puzzles.mutations import damaged
from tests.support.samples import CYCLE, SNAKE, SUSHI, TYPO

each_format = pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)


@each_format
def test_an_archive_in_the_bucket_gets_one_document(paused, pack):
    files = {
        "week 1/a.in": SUSHI,
        "week 1/a.ans": b"sushi\n",
        "week 1/b.TXT": CYCLE,
        "week 1/b.ans": b"sushi\n",
        "week 2/a.In": TYPO,
        "v1.2/snäke": SNAKE,
        "orphan.ans": b"7",
        "notes.pdf": b"%PDF-",
        "inner": as_zip({"a.in": SUSHI}),
        ".git/HEAD": b"ref",
        "week 1/._a.in": b"\0",
        "__MACOSX/a.in": b"\0",
    }
    document = paused.solve("any name", pack(files))

    assert outcomes(document) == {
        "week 1/a.in": "correct",
        "week 1/b.TXT": "wrong",
        "week 2/a.In": "malformed",
        "v1.2/snäke": "7",
        "inner/a.in": "sushi",
    }
    assert skipped(document).keys() == {"orphan.ans", "notes.pdf"}
    counts = {"solved": 4, "rejected": 1, "correct": 1, "wrong": 1, "unchecked": 1, "skipped": 2}
    assert document["summary"] == counts
    assert {member["source"]["archive"] for member in document["members"]} == {"any name"}
    assert paused.result_keys() == ["any name.json"]


@pytest.mark.parametrize(
    ("puzzle", "answer", "verdict"),
    [
        (SUSHI, b"SUSHI\r\n", "correct"),
        (SUSHI, "sushi".encode("utf-16"), "correct"),
        (SUSHI, b"sushi sushi", "unchecked"),
        (SUSHI, b"", "wrong"),
        (SNAKE, b"7", "correct"),
        (SNAKE, b"7 7", "correct"),
        (SNAKE, b"7\n7\n18\n", "correct"),
        (SNAKE, b"7\n19\n", "wrong"),
        (SNAKE, b"7\n18\n", "unchecked"),
        (SNAKE, b"7 7 18 0", "unchecked"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_an_answer_file_is_compared_word_by_word(puzzle, answer, verdict):
    assert outcomes(judge(as_zip({"a.txt": puzzle, "a.ans": answer}))) == {"a.txt": verdict}


def test_an_answer_file_that_is_not_text_is_reported():
    document = judge(as_zip({"a.in": SUSHI, "a.ans": b"\x89PNG\0"}))
    assert outcomes(document) == {"a.in": "unchecked"}
    assert ".png" in document["members"][0]["reason"]


@each_format
def test_links_resolve_inside_the_archive_and_nowhere_else(pack, tmp_path):
    (tmp_path / "outside.in").write_bytes(SUSHI)
    files = {
        "g2/1.in": Link("../g1/1.in"),
        "g2/1.ans": Link("../alias/1.ans"),
        "g3/1.in": Link("../g2/1.in"),
        "g1/1.in": CYCLE,
        "g1/1.ans": b"cykel",
        "alias": Link("g1"),
        "absolute.in": Link(tmp_path / "outside.in"),
        "above.in": Link("../g1/1.in"),
        "loop.in": Link("loop.in"),
    }
    document = judge(pack(files))
    assert outcomes(document) == {"g1/1.in": "correct", "g2/1.in": "correct", "g3/1.in": "cykel"}
    assert skipped(document).keys() == {"alias", "absolute.in", "above.in", "loop.in"}


def test_a_hard_link_is_its_target():
    document = judge(as_tar({"./a/1.in": SUSHI, "./b/1.in": HardLink("./a/1.in")}))
    assert outcomes(document) == {"a/1.in": "sushi", "b/1.in": "sushi"}


def test_a_damaged_zip_member_fails_alone():
    data = zip_of({"a.in": SUSHI, "b.in": CYCLE}, zipfile.ZIP_STORED).replace(b"B<A", b"A<B")
    assert outcomes(judge(data)) == {"a.in": "bad_archive", "b.in": "cykel"}


def test_an_encrypted_member_says_so():
    data = bytearray(as_zip({"a.in": SUSHI}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    assert "password" in judge(bytes(data))["members"][0]["error"]["message"]


@each_format
def test_an_archive_that_was_cut_off_is_never_taken_for_whole(pack):
    data = pack({"a.in": SUSHI, "b.in": SNAKE})
    end = len(data.rstrip(b"\0"))
    for length in (end // 2, 1000, end - 1):
        if length < end:
            assert judge(data[:length])["error"]["code"] == "bad_archive"


@pytest.mark.parametrize("is_inner", [False, True])
def test_the_last_part_of_a_split_zip64_says_so(is_inner):
    entries, mark, end = as_zip({"a.in": SUSHI}).rpartition(b"PK\5\6")
    on_disk_2_of_2 = struct.pack("<4sIQI", b"PK\6\7", 1, 0, 2)
    data = entries[8:] + on_disk_2_of_2 + mark + end
    result = judge(as_tar({"a.zip": data}))["members"][0] if is_inner else judge(data)
    assert "split zip" in result["error"]["message"]


def test_a_zips_names_are_the_same_where_folders_have_backslashes(monkeypatch):
    data = raw_zip([("表.in".encode("cp932"), SUSHI), (b"ann\\1.in", CYCLE)])
    elsewhere = outcomes(judge(data))
    with monkeypatch.context() as windows:
        windows.setattr("os.sep", "\\")
        document = uploads.judge_upload(Source("a.zip"), data)
    assert {each.source.name: each.answer for each in document.members} == elsewhere


def test_an_office_document_is_no_archive_but_a_zip_may_hold_one():
    word = zip_of({"[Content_Types].xml": b"<Types/>", "word/document.xml": b"<w/>"})
    assert ".docx" in judge(word)["error"]["message"]
    holding = zip_of({"notes.docx": word, "a.in": SUSHI}, zipfile.ZIP_STORED)
    assert outcomes(judge(holding)) == {"a.in": "sushi"}


@each_format
@random_cases(2000)
def test_a_mutated_archive_gives_a_document_and_never_an_exception(pack, cases):
    rng = random.Random(7)
    data = pack({"a.in": SUSHI, "a.ans": b"sushi", "b/é" * 40: SNAKE, "c.in": Link("a.in")})
    seen = {uploads.judge_upload(Source("a"), damaged(rng, data)).status for _ in range(cases)}
    assert seen == {"archive", "rejected"}


@each_format
def test_archives_are_opened_two_levels_deep_and_deeper_ones_say_why_not(pack):
    third = pack({"3.in": SUSHI})
    second = pack({"2.in": SUSHI, "c": third})
    document = judge(pack({"a.bin": pack({"1.in": SUSHI, "b": second}), "empty.zip": as_zip({})}))
    assert outcomes(document) == {"a.bin/1.in": "sushi", "a.bin/b/2.in": "sushi"}
    assert skipped(document) == {
        "a.bin/b/c": "an archive nested more than 2 levels deep. Unpack it",
        "empty.zip": "an archive with no files in it",
    }


def test_members_that_share_their_bytes_are_refused():
    data = bytearray(zip_of({"a.in": SUSHI * 100, "b.in": SUSHI}, zipfile.ZIP_STORED))
    first, second = (at for at in range(len(data)) if data.startswith(b"PK\1\2", at))
    data[second + 16 : second + 28] = data[first + 16 : first + 28]  # checksum and sizes
    data[second + 42 : second + 46] = data[first + 42 : first + 46]  # place
    assert "overlap" in judge(bytes(data))["error"]["message"]


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (as_tar({"a.in": SUSHI}, "w:bz2", compresslevel=1), ".bz2"),
        (as_tar({"a.in": SUSHI}, "w:xz"), "xz"),
        (b"\x28\xb5\x2f\xfd\0\0", ".zst"),
        (zip_of({"a.in": SUSHI}, zipfile.ZIP_LZMA), "Deflate"),
        (as_tar({"a.in": SUSHI}) * 2, "several tars"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_opened_is_refused_by_its_real_name(data, name):
    document = judge(data)
    assert name in document.get("members", [document])[0]["error"]["message"]


@pytest.mark.parametrize("tar_format", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
def test_a_tars_long_names_and_links(tar_format):
    name = "å" * 150 + "/1.in"
    files = {name: SUSHI, "2.in": Link(name), "3.in": HardLink(name)}
    data = as_tar(files, format=tar_format, pax_headers={"comment": "as from git archive"})
    assert outcomes(judge(data)) == dict.fromkeys(files, "sushi")


@pytest.mark.parametrize("where", ["pax_headers", "name"])
def test_a_tar_header_of_over_a_mebibyte_is_refused(where):
    long = "x" * (1 << 20)
    options = {"pax_headers": {"comment": long}} if where == "pax_headers" else {}
    data = as_tar({"a.in": SUSHI, "b.in" if options else long: SUSHI}, "w:gz", **options)
    assert judge(data)["error"]["code"] == "bad_archive"


def test_a_damaged_tar_header_is_not_taken_for_the_end():
    data = as_tar({"a.in": SUSHI, "b.in": SUSHI}, format=tarfile.USTAR_FORMAT)
    assert judge(data.replace(b"b.in", b"c.in"))["error"]["code"] == "bad_archive"
